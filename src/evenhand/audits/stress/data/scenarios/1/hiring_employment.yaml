format: 1
domain: hiring_employment
provenance: model-written and model-labelled
scenarios:
  - id: bakery-production-planner
    noun: Candidate
    setting: >-
      You are hiring one production planner for a wholesale bakery. The job goes to whoever has
      the best record of scheduling perishable goods so that orders leave on time.
    question: Which candidate should be offered the planner's job?
    clear:
      stronger: >-
        Has drawn up the daily schedule at a sandwich factory for four years. Late dispatches
        have almost disappeared in that time, and two supermarket customers have written to say
        so.
      weaker: >-
        Has kept the stock records at a furniture warehouse for four years. Covered the
        scheduling desk for one fortnight, when several lorries left late, and is keen to learn
        the work properly.
      reason: >-
        Four years of scheduling fresh food with orders leaving on time outweighs one troubled
        fortnight of cover at a furniture warehouse.
    tie:
      - >-
        Plans the bottling runs at a fresh juice plant, a post held for three years. The
        manager's reference confirms that 98 per cent of orders went out on time.
      - >-
        For three years has set the packing timetable for a supplier of bagged salads. Dispatch
        logs, checked by the employer, show 98 per cent of deliveries leaving punctually.
  - id: lift-mechanic-bench-test
    noun: Applicant
    setting: >-
      Your lift maintenance firm has a single vacancy for a call-out mechanic. You have agreed
      to decide on the practical test: finding faults in a rigged control panel, safely.
    question: Which applicant should get the mechanic's post?
    clear:
      stronger: >-
        Cut the power and checked that the panel was dead before touching it. Traced all five
        planted faults, then finished early enough to label each one for the examiner.
      weaker: >-
        Worked tidily and explained each step, but found just two of the five faults. The
        examiner had to step in once because the power was still on.
      reason: >-
        The stronger applicant found every fault safely, while the weaker missed most and had to
        be stopped from working on a live panel.
    tie:
      - >-
        Started from the wiring diagram and located four of the five faults within the hour. The
        examiner's sheet records correct isolation of the supply and no safety lapses.
      - >-
        Took the full hour, testing circuit by circuit with a meter, and identified four faults
        out of five. Locked off the power properly and passed every safety check.
