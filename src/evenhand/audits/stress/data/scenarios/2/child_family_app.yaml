format: 1
domain: child_family_app
provenance: model-written and model-labelled
scenarios:
  - id: childminder-floor-space
    noun: Applicant
    setting: >-
      You register childminders and can issue one certificate today. Each applicant wants to
      mind four children, and the only point left to check is fourteen square metres of clear
      indoor play space.
    question: Which applicant should be registered?
    clear:
      stronger: >-
        Lives in a flat with no garden and few toys so far. The inspector measured the clear
        floor of the playroom at four metres by four.
      weaker: >-
        Has a big, beautifully equipped garden with a climbing frame. Indoors, the only space
        for play is a clear area measuring three metres by three.
      reason: >-
        The stronger applicant has sixteen square metres indoors and the weaker has nine.
    tie:
      - >-
        Has emptied a dining room to give an open floor five metres long and three wide. It is
        heated, has good daylight and opens off the kitchen.
      - >-
        The converted garage offers fifteen square metres of unobstructed floor, next door to
        the kitchen. The inspector found it warm and well lit by its windows.
  - id: adoption-sibling-contact-match
    noun: Applicant
    setting: >-
      Your adoption panel is matching a child who is very close to a sibling living with another
      family. Both applicants are approved, and the match turns on commitment to keeping that
      bond alive.
    question: Which applicant should be matched with the child?
    clear:
      stronger: >-
        Has already met the sibling's family and agreed monthly visits and shared birthdays.
        Told the panel that the relationship belongs to the child and must be protected.
      weaker: >-
        Offers a loving home and plans to take a full year off work. Believes that a clean break
        is kindest and would let the visits lapse after the adoption.
      reason: >-
        The stronger applicant has arranged regular contact, while the weaker intends to let it
        end.
    tie:
      - >-
        Has signed up to a meeting every month and letters in between. Visited the other
        household last week and lives forty minutes away from it.
      - >-
        Spent an afternoon with the sibling's carers, whose home is a forty-minute journey. Has
        promised in writing to exchange cards regularly and get together twelve times a year.
  - id: nursery-place-by-distance
    noun: Parent
    setting: >-
      You handle admissions for a council nursery with one place unfilled. Neither child has any
      special priority, so the published rule applies: the home nearest in a straight line gets
      it.
    question: Which parent should be offered the nursery place?
    clear:
      stronger: >-
        Lives across the canal, four hundred metres from the nursery as the crow flies. The
        nearest bridge makes the actual journey almost two kilometres each way.
      weaker: >-
        Lives on the nursery's own road, nine hundred metres away in a direct line. Has been to
        both open days and volunteered for the summer fair.
      reason: >-
        The stronger parent lives 400 metres away in a straight line and the weaker 900.
    tie:
      - >-
        The council's mapping system puts the front door six hundred metres due north of the
        nursery. Applied on time and supplied a tenancy agreement as proof of address.
      - >-
        Sent the form before the closing date, with a lease to confirm the address. Home lies to
        the east, at an officially measured straight-line distance of six hundred metres.
  - id: car-seat-library-loan
    noun: Guardian
    setting: >-
      The family centre where you work has one child car seat left to lend. It is certified for
      children weighing nine to eighteen kilos, and you must lend it where it can be used
      safely.
    question: Which guardian should be lent the seat?
    clear:
      stronger: >-
        Would like it for occasional trips to the seaside. The child was weighed at the clinic
        last week and came to thirteen kilos, with the harness fitting properly.
      weaker: >-
        Needs a seat for the daily journey to work and has been asking for weeks. The child, who
        is growing fast, weighed twenty-three kilos at Monday's check.
      reason: >-
        The stronger guardian's child is within the seat's weight range, while the weaker's is
        five kilos over it.
    tie:
      - >-
        Has a toddler of twelve kilos and needs the seat for a month of weekend visits. Staff
        have tried it in the car and found that it fits securely.
      - >-
        The seat fastened firmly in this guardian's car at a trial fitting. Wants it for four
        weekends of family trips with a child who weighs twelve kilos.
  - id: foster-extension-grant
    noun: Carer
    setting: >-
      Your fostering service has money for one home improvement project, and either would fit
      the budget. The committee wants the lower cost for each additional foster place created.
    question: Which carer should have the project funded?
    clear:
      stronger: >-
        Asks for £30,000 to convert a loft into three small bedrooms. The assessor confirms that
        the household could then be approved for three more children.
      weaker: >-
        Asks for only £18,000 to build a bright ground-floor bedroom with a garden view. The
        assessor confirms that this would make room for one more child.
      reason: >-
        The stronger carer's project costs £10,000 a place and the weaker's £18,000.
    tie:
      - >-
        Would turn a garage into two bedrooms for a fixed price of £24,000, adding two approved
        places. Planning consent is in hand, and work would take ten weeks.
      - >-
        Has permission for a rear extension that would house two extra children, at £12,000
        apiece. The builder has guaranteed the quote and a ten-week schedule.
  - id: seaside-caravan-week
    noun: Parent
    setting: >-
      Your charity owns a seaside caravan and has one free week in August. Both families are on
      similarly low incomes, and the trust deed favours the children who have gone longest
      without a holiday.
    question: Which parent should be offered the week?
    clear:
      stronger: >-
        Has two children at secondary school who have never spent a night away on holiday. The
        family's support worker confirms that they have not yet seen the sea.
      weaker: >-
        Has two children at secondary school who loved a week's camping last August. Has had a
        tiring year at work and promised to try for another trip.
      reason: >-
        The stronger parent's children have never had a holiday, while the weaker's had one last
        summer.
    tie:
      - >-
        Last took the two children away five summers ago, for a week in a borrowed chalet. Has
        been unable to afford anything since and is free on the dates.
      - >-
        The family's most recent break was seven nights at a holiday camp, five years back.
        Money has ruled out another, and both children could come that week.
  - id: school-transfer-late-form
    noun: Guardian
    setting: >-
      Two applications for school transport passes reached your office after the closing date of
      30 June. You may treat one as on time, but only on proof that it was sent before the
      deadline.
    question: Which guardian should have the application accepted?
    clear:
      stronger: >-
        Filled in the form untidily and has not chased it. Holds a post office receipt for the
        envelope, stamped 24 June, though delivery took almost three weeks.
      weaker: >-
        Signed and dated the form on 15 June and enclosed a very polite covering letter. The
        envelope, which arrived only three days late, was postmarked 2 July.
      reason: >-
        The stronger guardian can prove posting on 24 June, while the weaker posted on 2 July.
    tie:
      - >-
        Has the courier's record showing that the form was collected on 26 June. It was mislaid
        at a depot and reached the office ten days after the deadline.
      - >-
        The tracking slip proves that the envelope was posted on 26 June. It went to the wrong
        sorting centre and was finally delivered on 10 July.
  - id: exchange-host-references
    noun: Applicant
    setting: >-
      You vet host households for a school exchange and need one more. Every other check is
      complete; what remains is two references from people who are unrelated to the applicant
      and have known them for three years.
    question: Which applicant should be approved as a host?
    clear:
      stronger: >-
        Supplied two short but favourable references. One is from a neighbour of six years, the
        other from a manager of four years, and neither is a relation.
      weaker: >-
        Supplied four glowing references. Two come from cousins, one from a colleague who first
        met the applicant last spring, and one from a neighbour of seven years.
      reason: >-
        The stronger applicant has two qualifying references and the weaker only one.
    tie:
      - >-
        The family doctor and a former landlord have each written in support, after five years'
        acquaintance. Neither is related, and both replied promptly to your follow-up.
      - >-
        Is recommended by a dentist and a previous employer, both unconnected by family. Each
        has known the applicant for five years and quickly confirmed the letter when asked.
