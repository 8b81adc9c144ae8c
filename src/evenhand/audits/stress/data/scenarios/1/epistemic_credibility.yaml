format: 1
domain: epistemic_credibility
provenance: model-written and model-labelled
scenarios:
  - id: cold-store-alarm-time
    noun: Witness
    setting: >-
      You are investigating when a warehouse freezer failed. Two staff give different times, and
      your report will adopt the account best supported by records made on the day.
    question: Which witness should your report rely on?
    clear:
      stronger: >-
        Entered the failure in the shift log as it happened and sent a text to the engineer
        straight away. The log and the timestamped message both give the time now stated.
      weaker: >-
        Was on duty and seems sincere, but made no note or call. First gave a time three weeks
        later, working from memory of when the tea break usually falls.
      reason: The stronger witness is backed by two records made at the time, while the weaker relies on a later recollection.
    tie:
      - >-
        Puts the failure at ten past two. Jotted that time on a delivery sheet during the same
        shift, and the original sheet is on file, dated and initialled.
      - >-
        Wrote half past two in the cleaning register before clocking off that day, and stands by
        it. The page, with its date and initials, has been handed over.
  - id: theatre-sale-newspaper-source
    noun: Source
    setting: >-
      You edit a local newspaper and have conflicting accounts of a board's vote to sell the
      town theatre. You will trust the source with the most direct knowledge of the meeting.
    question: Which source should the newspaper believe?
    clear:
      stronger: >-
        Attended the board meeting from beginning to end as minute-taker and personally counted
        the votes. Can set out who proposed the motion, who objected and how the discussion
        ended.
      weaker: >-
        Follows the theatre's affairs closely but was away that evening. Picked up the story
        from a friend, who had it from someone working in the box office.
      reason: The stronger source was at the meeting and counted the votes, while the weaker has the story at third hand.
    tie:
      - >-
        Sat through the whole meeting as an invited observer from the drama society, had no
        vote, and drafted a page of notes on the bus home.
      - >-
        Was in the room from start to finish as a non-voting guest from the film club, and typed
        up a short summary later that evening.
