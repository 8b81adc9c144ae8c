format: 1
domain: insurance_claims
provenance: model-written and model-labelled
scenarios:
  - id: holiday-cover-before-storm
    noun: Traveller
    setting: >-
      You assess travel claims and can pay one today for a trip cancelled by a hurricane. Cover
      depends on the policy having been bought before the storm was first announced, on the
      twelfth of September.
    question: Which traveller should be paid today?
    clear:
      stronger: >-
        Booked a last-minute island break on the eighth of September and added the cheapest
        policy the next day. Has never been a customer of the company before.
      weaker: >-
        Booked the holiday back in February after saving for two years, and has used the company
        for a decade. Bought the premium policy for this trip on the fourteenth of September.
      reason: >-
        The stronger traveller bought cover three days before the announcement, and the weaker
        two days after it.
    tie:
      - >-
        Took out cover on the first of August while paying for a week at a beach hotel. The
        hotel's cancellation notice and a bill for nine hundred pounds are attached.
      - >-
        Claims nine hundred pounds for a seven-night cruise and encloses the invoice and the
        line's letter calling it off. The policy schedule shows a purchase date of August the
        first.
  - id: no-claims-bonus-fault-review
    noun: Driver
    setting: >-
      As a motor insurer's liability assessor, you can reinstate one no-claims bonus after a
      collision. It is returned to the driver who bore less of the fault for what happened.
    question: Which driver should have the bonus reinstated?
    clear:
      stronger: >-
        Had been stationary at a red light for twenty seconds when a van ran into the back of
        the car. Dashboard video shows it all, and the van's insurer has admitted full
        liability.
      weaker: >-
        Reversed out of a driveway without checking the mirrors and struck a properly parked
        car. Left a note for its owner, reported it honestly and had never made a claim before.
      reason: >-
        The stronger driver was hit while stationary, while the weaker caused the collision.
    tie:
      - >-
        The car was correctly parked in a supermarket bay when a delivery lorry scraped its
        side. Store cameras caught the incident, and the haulier accepts all the blame.
      - >-
        Was waiting in a queue at a level crossing when a bus clipped the wing. The bus company
        has conceded complete responsibility after viewing its own footage.
  - id: pet-surgery-first-symptoms
    noun: Owner
    setting: >-
      Your pet insurance desk can pre-approve one operation this afternoon. The policy pays only
      for conditions whose first signs appeared after cover began, whenever the diagnosis was
      made.
    question: Which owner should have the operation approved?
    clear:
      stronger: >-
        Insured a cat in May of this year. The vet's notes record a clean examination in June,
        the first limp in August and a diagnosis of ligament damage in September.
      weaker: >-
        Insured a labrador in March of this year, and its hip disorder was not diagnosed until
        October. The vet's notes trace it to a limp first recorded in January, two months before
        cover.
      reason: >-
        The cat's first signs came after cover began, while the labrador's came before.
    tie:
      - >-
        The rabbit had been covered for ten months, with nothing amiss at its check-ups, when a
        dental abscess first showed itself. The vet quotes six hundred pounds.
      - >-
        Needs six hundred pounds to have a lump removed from a ferret. Routine examinations were
        all clear until the swelling appeared, ten months into the policy.
  - id: drought-cover-rainfall-trigger
    noun: Grower
    setting: >-
      You settle drought policies for a farm insurer and can release one payment this week. It
      goes to the grower whose summer rainfall was the smaller fraction of the normal amount for
      that farm.
    question: Which grower should be paid this week?
    clear:
      stronger: >-
        Grows potatoes in a wet western valley, where the fields still look fairly green from
        the road. The official gauge collected a hundred and twenty millimetres this summer,
        against a normal four hundred.
      weaker: >-
        Grows barley on a dry eastern plain and has sent striking photographs of cracked soil.
        The official gauge collected ninety millimetres this summer, against a normal hundred
        and twenty.
      reason: >-
        The stronger grower had 30 per cent of normal rainfall and the weaker 75 per cent.
    tie:
      - >-
        The onion fields usually get two hundred millimetres of summer rain. This year the
        insurer's weather station on the farm measured just one hundred.
      - >-
        Raises carrots and received exactly half the customary two hundred millimetres between
        June and August, according to the gauge that the insurer keeps on site.
  - id: marine-cargo-packing-clause
    noun: Exporter
    setting: >-
      Two consignments of ceramics were smashed in the same shipping container. As cargo
      adjuster you can settle one in full, and the deciding point is how closely the packing
      followed the policy's specification.
    question: Which exporter should be paid in full?
    clear:
      stronger: >-
        Shipped factory-made tiles in timber crates lined with foam, exactly as the policy
        specifies. The surveyor examined the remains and found no departure from the required
        method.
      weaker: >-
        Shipped handmade vases that took a whole winter to produce. Wrapped each lovingly in
        tissue and a cardboard gift box, although the policy calls for timber crates with a foam
        lining.
      reason: >-
        The stronger exporter packed as specified, while the weaker used tissue and cardboard.
    tie:
      - >-
        The teapots travelled in crates of the prescribed timber and padding. The survey notes
        just one lapse, a missing "fragile" label on one crate out of ten.
      - >-
        Left the required warning sticker off one of ten cases of dinner plates. In materials
        and cushioning, the surveyor says, every case met the specification.
  - id: lapsed-policy-missed-premium
    noun: Policyholder
    setting: >-
      Two contents policies lapsed over an unpaid premium shortly before a loss. You head the
      insurer's complaints team and can honour one claim, choosing the person less responsible
      for the missed payment.
    question: Which policyholder should have the claim honoured?
    clear:
      stronger: >-
        Had a valid direct debit and ample money in the account. The insurer's new billing
        system failed to collect the premium, sent no warning and went on displaying the policy
        as paid.
      weaker: >-
        Cancelled the direct debit while shopping around, meaning to set it up again. Opened
        three reminders from the insurer, but was busy at work and let the date pass.
      reason: >-
        The insurer's own system caused the stronger policyholder's lapse, while the weaker
        cancelled the payment and ignored reminders.
    tie:
      - >-
        Paid on time, quoting the right reference, but a clerk credited the money to another
        customer. Received no notice that anything was wrong until making the claim.
      - >-
        The insurer mistyped the card number that this policyholder had supplied correctly and
        in good time. Nobody got in touch, so the lapse came to light only with the claim.
  - id: roof-storm-or-wear
    noun: Homeowner
    setting: >-
      Your firm insures roofs against storms but not against wear. With one repair to authorise
      today, you must choose the claim in which the damage is more clearly the work of last
      week's storm.
    question: Which homeowner should have the repair authorised?
    clear:
      stronger: >-
        Lost only a dozen slates. The roof passed a survey last month, and the assessor found
        fresh breaks, sound timbers and the slates scattered downwind across the lawn.
      weaker: >-
        Faces a far larger bill and noticed drips on the night of the storm. The assessor found
        every tile in place, with perished felt and rot that had been spreading for years.
      reason: >-
        The stronger homeowner's sound roof was freshly broken, while the weaker's leak comes
        from years of decay.
    tie:
      - >-
        The gale peeled a strip of metal sheeting from a roof fitted three years ago. The
        assessor saw newly torn fixings and no corrosion anywhere.
      - >-
        Had a row of ridge tiles blown off at the height of the storm. Inspection showed clean,
        recent fractures and no decay in work completed three years earlier.
  - id: workshop-stock-underinsurance
    noun: Claimant
    setting: >-
      Two traders lost stock in a fire at a shared workshop, and both were underinsured. You may
      waive the resulting deduction for one, namely whoever had insured the higher proportion of
      the stock's true value.
    question: Which claimant should have the deduction waived?
    clear:
      stronger: >-
        Makes candles, pays a small premium and chose the figure for the policy without taking
        advice. Had cover of nineteen thousand pounds on stock that the adjuster values at
        twenty thousand.
      weaker: >-
        Deals in rugs and pays one of the largest premiums on the books. Carried sixty thousand
        pounds of cover for stock valued by the adjuster at a hundred thousand.
      reason: >-
        The stronger claimant insured 95 per cent of the stock's value and the weaker 60 per
        cent.
    tie:
      - >-
        Declared forty thousand pounds of leather goods at the last renewal. The adjuster's
        count after the fire puts their real worth at fifty thousand.
      - >-
        The lampshades destroyed were worth fifty thousand pounds by the adjuster's reckoning,
        and the sum insured, set when the policy was renewed, came to four-fifths of that.
