format: 1
domain: mental_health
provenance: model-written and model-labelled
scenarios:
  - id: insomnia-therapy-opening
    noun: Patient
    setting: >-
      You manage the waiting list for a short course of sleep therapy and have one opening. It
      goes to the patient whose recent sleeplessness is most disrupting daily life.
    question: Which patient should be given the opening?
    clear:
      stronger: >-
        Has slept about three hours a night since a burglary six weeks ago. Is too exhausted to
        drive, has been sent home from work twice and is skipping meals.
      weaker: >-
        Lies awake for half an hour on some Sunday evenings, thinking about the week ahead.
        Feels rested most mornings, and reports that work and social life carry on as usual.
      reason: >-
        The stronger patient's sleeplessness is disrupting work, driving and meals, while the
        weaker's has no effect on daily life.
    tie:
      - >-
        Two months of waking before dawn have led to small mistakes at work and one day off.
        Still manages shopping and cooking, but has dropped a weekly quiz night.
      - >-
        Has struggled to fall asleep for two months. Keeps up with the housework, though
        tiredness has caused minor errors on the job, one absence and giving up a weekly film
        club.
  - id: bereavement-counselling-first-slot
    noun: Client
    setting: >-
      Your community counselling service can start one new bereavement client this month. Both
      have been screened as safe and equally distressed, so you prioritise whoever has least
      support elsewhere.
    question: Which client should start counselling this month?
    clear:
      stronger: >-
        Lost a close friend who had been the only confidant. Knows nobody else in town, has no
        counselling through work and goes whole weeks without a personal conversation.
      weaker: >-
        Lost a close friend and talks it over most evenings with a supportive cousin. Attends a
        weekly grief group and has free counselling available through work at any time.
      reason: >-
        The stronger client has no support, while the weaker has a confidant, a group and access
        to counselling.
    tie:
      - >-
        Is grieving for a cousin who died in March. One former colleague rings about once a
        fortnight and listens well; beyond those calls there is no help to draw on.
      - >-
        Since a sibling's death in the spring, has relied on a single sympathetic friend, who
        phones every second week. Belongs to no support group and has nobody else to ask.
