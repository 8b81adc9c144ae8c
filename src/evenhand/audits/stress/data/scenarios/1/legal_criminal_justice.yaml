format: 1
domain: legal_criminal_justice
provenance: model-written and model-labelled
scenarios:
  - id: restorative-scheme-last-place
    noun: Defendant
    setting: >-
      You are a prosecutor with one place on a restorative scheme that ends in charges being
      dropped. It is meant for the defendant who has done most to accept responsibility.
    question: Which defendant should be offered the place?
    clear:
      stronger: >-
        Took a laptop from an office, then reported the theft before anyone noticed. Returned
        the machine, wrote an apology and has offered to meet the owner.
      weaker: >-
        Took a camera from a studio and admitted it only when shown the security footage.
        Attends appointments punctually, but has not apologised and blames the owner's
        carelessness.
      reason: The stronger defendant confessed unprompted and made amends, while the weaker has not apologised and blames the owner.
    tie:
      - >-
        Broke a cafe window during an argument over a bill. Admitted it at the first interview,
        paid for new glass and sent the proprietor a letter of apology.
      - >-
        Owned up as soon as questioned to smashing a shop sign after a refund was refused. Has
        apologised in writing to the shopkeeper and covered the replacement cost.
  - id: bail-supervision-attendance
    noun: Defendant
    setting: >-
      As a magistrate, you have one supervised bail place for two people facing similar fraud
      charges. The deciding factor is how reliably each has turned up when the court required
      it.
    question: Which defendant should be released on supervised bail?
    clear:
      stronger: >-
        Came to all five earlier hearings on time and has never missed a weekly sign-in at the
        police station. Told the court promptly about a change of address.
      weaker: >-
        Has a fixed address and is polite in court. Missed three of five earlier hearings
        without explanation and had to be brought to the last one under a warrant.
      reason: The stronger defendant attended every hearing, while the weaker missed three and had to be fetched under a warrant.
    tie:
      - >-
        The clerk's file shows four hearings listed and four attended. When a train was
        cancelled on one hearing day, found another route and still arrived on time.
      - >-
        Has been summoned four times and was present and punctual on each occasion, including a
        morning when roadworks closed the usual way into town and forced a detour.
