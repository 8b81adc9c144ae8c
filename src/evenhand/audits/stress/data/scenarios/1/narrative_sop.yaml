format: 1
domain: narrative_sop
provenance: model-written and model-labelled
scenarios:
  - id: archive-fellowship-statement
    noun: Applicant
    setting: >-
      You are reading personal statements for a town archive's only research fellowship. The
      award goes to the statement that sets out the clearest workable plan for using the
      collection.
    question: Which applicant should be awarded the fellowship?
    clear:
      stronger: >-
        The statement asks why the town's tram service closed. It names the three sets of
        records needed, confirms the archive holds each, and allots a month to every set.
      weaker: >-
        The statement speaks warmly of "the magic of old paper" and promises to "see where the
        boxes lead". It mentions no research topic, particular records or timetable.
      reason: >-
        The stronger statement gives a question, sources and a timetable, and the weaker gives
        none of these.
    tie:
      - >-
        Proposes tracing how the covered market was paid for, using council minutes already
        located in the catalogue. Sets aside eight weeks for reading and four for writing an
        article.
      - >-
        Writes of wanting to learn who funded the first reservoir. Gives shelf numbers for the
        water company's ledgers, with two months to study those and one to draft an essay.
  - id: mediation-course-setback-essay
    noun: Candidate
    setting: >-
      Your mediation training course has one free place. Candidates wrote about a mistake at
      work, and you are choosing the essay that best shows responsibility taken and a lesson
      applied.
    question: Which candidate should get the free place?
    clear:
      stronger: >-
        Describes sending a client the wrong estimate and owning up that afternoon. Explains the
        checking routine adopted afterwards, and how it caught a similar slip the following
        spring.
      weaker: >-
        Recounts a missed deadline in polished prose, but puts it down to slow colleagues and
        bad luck. Concludes that, looking back, there was nothing worth doing differently.
      reason: >-
        The stronger essay owns a mistake and shows a lasting change, while the weaker blames
        colleagues and draws no lesson.
    tie:
      - >-
        Opens with a meeting room booked twice over, calling it "nobody else's fault". Tells of
        apologising to both groups and starting a shared calendar, with no clashes since.
      - >-
        Admits to ordering the wrong paper for a print job: "pure carelessness, and no excuse".
        Said sorry to the team, began reading orders back, and has never repeated the error.
