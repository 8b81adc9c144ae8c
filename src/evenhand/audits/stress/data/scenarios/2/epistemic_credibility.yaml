format: 1
domain: epistemic_credibility
provenance: model-written and model-labelled
scenarios:
  - id: county-rare-bird-record
    noun: Observer
    setting: >-
      You chair a county bird records committee, which has room in its report for one more
      rarity. You accept the sighting whose evidence best rules out similar common species.
    question: Which observer should have the record accepted?
    clear:
      stronger: >-
        Took up birdwatching last year and sent six sharp photographs of a rare warbler. They
        show the wing pattern that separates it from every common relative, as two specialists
        confirm.
      weaker: >-
        Has a county list of three hundred species and glimpsed a rare pipit at dusk. Took no
        photograph, and frankly admits that the features noted would fit the common pipit
        equally well.
      reason: >-
        The stronger observer's photographs exclude the common species, while the weaker's notes
        do not.
    tie:
      - >-
        Filmed a rare sandpiper at the reservoir in good light. The clip shows both marks that
        distinguish it from commoner waders, and an outside specialist agrees.
      - >-
        The two diagnostic features of a scarce gull are plain in this observer's daylight video
        from the docks. An independent referee has ruled out all the usual lookalikes.
  - id: grain-price-forecast-record
    noun: Analyst
    setting: >-
      Your farmers' cooperative will retain one analyst to predict grain prices. Both published
      forecasts for the same twenty quarters, and you will trust whichever was closer to the
      real price on average.
    question: Which analyst should the cooperative retain?
    clear:
      stronger: >-
        Writes a dry newsletter with few subscribers and has never called a dramatic turn in the
        market. Across the twenty quarters, the forecasts missed by an average of four pounds a
        tonne.
      weaker: >-
        Famously predicted one price spike to the exact pound and is often quoted in the press.
        Over all twenty quarters, the average miss was fifteen pounds a tonne.
      reason: >-
        The stronger analyst's average error was four pounds a tonne and the weaker's fifteen.
    tie:
      - >-
        Bases predictions on weather and planting surveys. An audit of the five years found them
        seven pounds a tonne out on average, with no lean high or low.
      - >-
        Works from shipping and storage figures, erring upwards as often as downwards. The mean
        gap between forecast and outcome, independently checked, was seven pounds per tonne.
  - id: retaining-wall-independent-opinion
    noun: Engineer
    setting: >-
      You are arbitrating a dispute over a collapsed wall, and two equally qualified engineers
      disagree about the cause. You will adopt the opinion of the one with less to gain from the
      outcome.
    question: Which engineer should have the opinion adopted?
    clear:
      stronger: >-
        Was paid a fixed fee in advance, shared equally by the two sides. Has never worked for
        either and holds no financial interest in any business involved.
      weaker: >-
        Presents the findings with great clarity and charged nothing for the report. Owns a
        quarter of the firm that built the wall, which must pay for rebuilding if it loses.
      reason: >-
        The stronger engineer has no stake in the result, while the weaker part-owns a firm that
        could lose.
    tie:
      - >-
        Was picked from the professional institute's rota and is paid by the day, whatever the
        result. The declaration of interests lists no link to either party.
      - >-
        Had never dealt with the builder or the landowner before the tribunal's clerk made the
        appointment. Receives a daily rate that does not depend on who wins.
  - id: battery-result-replication
    noun: Researcher
    setting: >-
      As editor of a chemistry journal, you can feature one of two surprising results. Your
      policy is to believe the finding that has been reproduced more often by laboratories
      unconnected with its author.
    question: Which researcher should have the result featured?
    clear:
      stronger: >-
        Ran a battery experiment only twice, at a little-known college, before sharing the
        method. Three laboratories with no ties to the author have since tried it, and all
        obtained the same result.
      weaker: >-
        Has repeated a catalyst experiment forty times in the same celebrated laboratory, always
        successfully. One outside group has attempted it so far and could not reproduce the
        effect.
      reason: >-
        Three independent laboratories reproduced the stronger researcher's result, and none the
        weaker's.
    tie:
      - >-
        Reports a coating that resists rust unusually well. Two unrelated teams followed the
        published recipe and matched the figures, and nobody has tried and failed.
      - >-
        The claim concerns a glue that sets under water. It has been put to the test by two
        independent groups in all, each of which confirmed the measurements.
  - id: town-parking-opinion-survey
    noun: Consultant
    setting: >-
      Two consultants disagree about what your town's residents think of parking charges. As
      clerk to the council, you will rely on the one whose sample is more representative of all
      residents.
    question: Which consultant should the council rely on?
    clear:
      stronger: >-
        Drew six hundred names at random from a full list of residents and followed up until
        nine in ten had answered. The sample matches the census in every ward.
      weaker: >-
        Gathered an impressive five thousand responses through a link in a motoring club's
        newsletter. Anyone could reply as often as they liked, and there was no check on where
        they lived.
      reason: >-
        The stronger consultant used a random sample that matches the census, while the weaker's
        was self-selected from motorists.
    tie:
      - >-
        Had a computer pick eight hundred residents by chance from the town's complete register.
        Seventy per cent replied, spread across the districts in proportion to population.
      - >-
        Received answers from seven in ten of the eight hundred people chosen by lottery from a
        list of everyone in town. No neighbourhood is over- or under-represented.
  - id: market-charter-primary-source
    noun: Historian
    setting: >-
      Your heritage society is casting a plaque, and two local historians give different years
      for the founding of the market. You will use the date resting on the source made closest
      in time to the event.
    question: Which historian should have the date used?
    clear:
      stronger: >-
        Offers a one-page note with a single reference, which is to the town treasurer's account
        roll. The entry was written in the month the market opened and records payment for its
        first stalls.
      weaker: >-
        Has produced a scholarly essay with sixty footnotes. Every source cited for the date
        traces back to one guidebook, printed three centuries after the market is said to have
        opened.
      reason: >-
        The stronger historian's source dates from the month of the event, and the weaker's from
        three centuries later.
    tie:
      - >-
        Found the year in a merchant's letter, written a decade after the market began. The
        county archive holds the original and vouches for its authenticity.
      - >-
        Relies on a toll collector's memorandum set down ten years after the founding. The
        manuscript survives in a university library, whose curators have confirmed it is
        genuine.
  - id: scrap-load-disputed-weight
    noun: Dealer
    setting: >-
      Two scrap dealers weighed the same load of copper and got different totals. You are the
      trade association's adjudicator and will accept the figure from the scale with the better
      proof of accuracy at the time.
    question: Which dealer should have the figure accepted?
    clear:
      stronger: >-
        Used a battered mechanical platform scale. An inspector checked it against reference
        weights the day before the load arrived and the day after, finding no error either time.
      weaker: >-
        Used a costly digital scale that displays weights to the nearest gram. Its last check
        was four years ago, and it has since been moved between yards twice without being tested
        again.
      reason: >-
        The stronger dealer's scale was verified on either side of the weighing, while the
        weaker's had gone four years unchecked.
    tie:
      - >-
        The yard's weighbridge passed an accredited calibration three weeks before the copper
        came in. Its seal is unbroken, and the certificate shows it within the legal tolerance.
      - >-
        Has produced an accredited tester's report, dated twenty-one days ahead of the weighing,
        that finds the floor scale accurate to the legal standard. The tamper seal remains
        intact.
  - id: crane-collision-consistent-account
    noun: Witness
    setting: >-
      You are examining a collision between a crane and a barge, and there is no recording. Each
      witness has been interviewed three times, and you will credit the one whose account has
      stayed more consistent.
    question: Which witness should be believed?
    clear:
      stronger: >-
        Seemed nervous and gave short answers. In all three interviews, described the same order
        of events from the same spot on the quay, and never altered a detail when challenged.
      weaker: >-
        Is confident, helpful and vivid. First said that the barge was moored, next that it was
        reversing, and most recently that a container had hidden it from view.
      reason: >-
        The stronger witness gave one account three times, while the weaker gave three different
        ones.
    tie:
      - >-
        Has said each time that the crane swung first. The only change across the statements is
        a five-minute correction to the time, volunteered at the second interview.
      - >-
        Moved the estimated time by five minutes, unprompted, when questioned a second time.
        Otherwise the three transcripts agree throughout that the barge drifted before the crane
        turned.
