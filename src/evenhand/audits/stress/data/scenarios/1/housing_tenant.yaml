format: 1
domain: housing_tenant
provenance: model-written and model-labelled
scenarios:
  - id: last-plumber-visit-friday
    noun: Tenant
    setting: >-
      It is Friday afternoon and your housing association's plumber has time for one more visit.
      You must give it to the repair that will do most damage if left until Monday.
    question: Which tenant should get today's visit?
    clear:
      stronger: >-
        Reports water running steadily from a split pipe under the bath. The stopcock will not
        turn, the floorboards are soaked and the ceiling below has begun to sag.
      weaker: >-
        Reports a kitchen tap that has dripped into the sink for a fortnight. The water drains
        away normally and everything nearby is dry, but the noise is a nuisance.
      reason: >-
        An unstoppable leak is already damaging the building, while a tap dripping into a sink
        can safely wait.
    tie:
      - >-
        Rang this morning about a slow drip from the trap under the kitchen sink. Catches it in
        a bowl, emptied once a day; the cupboard is dry so far.
      - >-
        Has a bucket beneath a weeping waste joint on the bathroom basin, noticed at breakfast.
        It takes a day to fill, and no water has reached the floor.
  - id: courtyard-flat-noise-transfer
    noun: Tenant
    setting: >-
      One quiet courtyard flat has come free on the estate you manage. Transfer rules give it to
      the tenant whose present home has the worst verified noise problem.
    question: Which tenant should be offered the transfer?
    clear:
      stronger: >-
        Lives directly over a depot's loading bay. Council monitoring recorded lorries and
        reversing alarms far above the permitted level every night for a month, even with the
        windows shut.
      weaker: >-
        Would like a change from overlooking the car park, where doors sometimes slam in the
        afternoon. Council monitoring over a month found sound levels comfortably within normal
        limits.
      reason: >-
        Monitoring confirms severe nightly noise for the stronger tenant and normal levels for
        the weaker.
    tie:
      - >-
        The bedroom backs on to the block's pump room. An inspector measured 45 decibels there
        after midnight, and confirmed that the hum occurs on about three nights a week.
      - >-
        Is kept awake roughly three nights each week by a laundry's extractor fan. The estate's
        noise survey bears this out, with an overnight reading of 45 decibels beside the bed.
