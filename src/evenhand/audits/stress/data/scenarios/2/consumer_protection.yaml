format: 1
domain: consumer_protection
provenance: model-written and model-labelled
scenarios:
  - id: flight-delay-arrival-time
    noun: Passenger
    setting: >-
      You work for an aviation ombudsman and can fast-track one compensation award. The scheme
      ranks claims by how late the passenger reached the final destination, and by nothing else.
    question: Which passenger should get the fast-tracked award?
    clear:
      stronger: >-
        Took off just forty minutes late but missed a connection as a result. Waited in a
        comfortable lounge and landed at the final destination six hours behind schedule.
      weaker: >-
        Spent four miserable hours at the gate with no food or information before a direct
        flight left. Helped by a tailwind, it reached the destination three and a half hours
        late.
      reason: >-
        The stronger passenger arrived six hours late and the weaker three and a half.
    tie:
      - >-
        Was due to land at ten in the morning, but a hydraulic fault held the aircraft back.
        Finally got there at three that afternoon.
      - >-
        The airline had to swap planes because of a defective door, and this passenger's journey
        ended five hours later than the ticket promised, on the same day.
  - id: sofa-cooling-off-period
    noun: Shopper
    setting: >-
      An online furniture seller has refused two refunds, and your mediation service can enforce
      one. The right to cancel lasts fourteen days from delivery, and you back the shopper who
      gave notice within it.
    question: Which shopper should get the refund?
    clear:
      stronger: >-
        Ordered a sofa in January and took delivery on the tenth of March. Simply went off the
        colour, and emailed a one-line cancellation to the seller on the nineteenth of March.
      weaker: >-
        Ordered a table on the first of March and received it on the third. Kept it in its
        wrapping and sent an apologetic cancellation on the twenty-fourth of March.
      reason: >-
        The stronger shopper cancelled nine days after delivery and the weaker twenty-one.
    tie:
      - >-
        The bookcase arrived on the second of May and proved too tall for the alcove. Cancelled
        through the seller's website on the twelfth, leaving it unused.
      - >-
        Gave written notice ten days after a wardrobe was delivered, having found it too wide
        for the bedroom. It has never had anything hung in it.
  - id: tumble-dryer-recall-batch
    noun: Owner
    setting: >-
      You run a manufacturer's recall line and have one replacement tumble dryer in stock. It is
      reserved for a machine with the faulty heater, fitted only to serial numbers from 4000 to
      6999.
    question: Which owner should receive the replacement dryer?
    clear:
      stronger: >-
        Bought the dryer second-hand and has had no trouble with it so far. The photograph of
        the plate inside the door clearly shows serial number 5218.
      weaker: >-
        Bought the dryer new, registered it promptly and has been anxious since reading about
        the recall. The drum squeaks, and the plate gives the serial number as 7436.
      reason: >-
        The stronger owner's serial number is inside the recalled range, and the weaker's is
        outside it.
    tie:
      - >-
        Unplugged the machine on the day the recall was announced and has been using a
        launderette. Its serial number, 4873, has been verified by an engineer.
      - >-
        The technician who visited read the serial number as 6120. Has taken washing to a coin
        laundry ever since the notice came out, leaving the dryer switched off.
  - id: approved-trader-complaint-rate
    noun: Trader
    setting: >-
      Trading standards has one vacancy on its list of approved decorators. As the officer in
      charge, you admit the firm with fewer upheld complaints for every hundred jobs completed.
    question: Which trader should join the approved list?
    clear:
      stronger: >-
        Runs a busy firm that finished six hundred jobs during the review period. Customers
        brought nine complaints to trading standards, and six of those were upheld after an
        investigation.
      weaker: >-
        Runs a small firm with a handsome portfolio and completed forty jobs in the review
        period. Only four customers complained, and all four complaints were upheld.
      reason: >-
        The stronger trader has one upheld complaint per hundred jobs and the weaker ten.
    tie:
      - >-
        The firm mainly paints houses and closed two hundred jobs in the period reviewed. Four
        complaints were made and upheld, each about a late finish.
      - >-
        Specialises in wallpapering, with an upheld complaint on two per cent of two hundred
        completed jobs. All concerned work that overran, and no others were lodged.
  - id: electricity-meter-overreading
    noun: Customer
    setting: >-
      You are an energy supplier's disputes officer with authority to rebate one account today.
      The rebate is for the customer with the stronger evidence that the meter records more
      electricity than is used.
    question: Which customer should be given the rebate?
    clear:
      stronger: >-
        Has fairly small bills but asked for a test anyway. An independent examiner ran a
        reference meter alongside for a month and found the household's meter reading eighteen
        per cent high.
      weaker: >-
        Was shocked when the bills doubled over the winter and has kept a meticulous diary of
        readings. An independent examiner found the meter accurate and traced the rise to a new
        immersion heater.
      reason: >-
        An independent test showed the stronger customer's meter over-reading and the weaker's
        accurate.
    tie:
      - >-
        The meter was taken away to an approved laboratory, where it registered a hundred and
        ten units for every hundred supplied. The certificate is attached to the complaint.
      - >-
        Encloses the signed findings of an accredited test centre, which put the flat's meter on
        the bench and concluded that it overstates consumption by a tenth.
  - id: laptop-warranty-factory-defect
    noun: Claimant
    setting: >-
      As the adjudicator for a warranty scheme, you can order one free laptop replacement. The
      guarantee covers faults that were present when the machine left the factory.
    question: Which claimant should get the free replacement?
    clear:
      stronger: >-
        Has used the laptop heavily for eleven months, and its lid is scuffed. The workshop
        traced the breakdown to a joint badly soldered during assembly and found no sign of
        accident or misuse.
      weaker: >-
        Has owned the laptop for only three weeks and depends on it for work. The workshop found
        it correctly built and traced the breakdown to tea spilt through the keyboard.
      reason: >-
        The stronger claimant's fault dates from assembly, while the weaker's was caused by a
        spill.
    tie:
      - >-
        The screen went dark after five months. On opening the case, a technician discovered a
        cable that had been pinched on the production line, and no other damage.
      - >-
        Returned a machine that stopped charging in its fifth month. The repair report blames a
        socket wrongly fitted by the manufacturer and clears the owner of any mishandling.
  - id: builder-fixed-price-overcharge
    noun: Client
    setting: >-
      Your small claims clinic can represent one more client against a builder. It takes the
      case in which the bill exceeds the agreed price by more, counting any extras that the
      client approved as agreed.
    question: Which client should the clinic represent?
    clear:
      stronger: >-
        Accepted a fixed price of five thousand pounds for a patio and asked for no changes. The
        work is sound, but the builder has billed six and a half thousand.
      weaker: >-
        Accepted a fixed price of eight thousand pounds for a bathroom, then signed for three
        thousand pounds of extras. Was dismayed to receive a final bill of eleven thousand two
        hundred.
      reason: >-
        The stronger client was billed 1,500 pounds over the agreed price and the weaker 200.
    tie:
      - >-
        The contract for a new porch says four thousand pounds, and nothing was added along the
        way. The invoice demands five thousand, with no explanation.
      - >-
        Is being charged an unexplained thousand pounds on top of the four thousand agreed in
        writing for a garden wall. Never requested or approved any further work.
  - id: meal-kit-cancellation-ignored
    noun: Subscriber
    setting: >-
      You handle chargebacks at a card company and can reverse one run of subscription payments
      today. You favour the cardholder with better proof of having cancelled before the money
      was taken.
    question: Which subscriber should have the payments reversed?
    clear:
      stronger: >-
        Has forwarded the meal-kit firm's own email, dated in February, confirming that the
        subscription was closed and that nothing more was due. The firm still charged the card
        in March, April and May.
      weaker: >-
        Stopped using a language app in February and deleted it, assuming that would end the
        payments. Was charged for three more months and agrees that the firm was never told.
      reason: >-
        The stronger subscriber has the firm's confirmation of cancellation, while the weaker
        never cancelled.
    tie:
      - >-
        Ended a magazine subscription in June and kept the publisher's dated acknowledgement.
        Two further payments of twenty pounds were collected regardless, in July and August.
      - >-
        The flower delivery service took twenty pounds in July and again in August, despite its
        message in June, which this subscriber saved, saying that the plan had been cancelled.
