format: 1
domain: child_family
provenance: model-written and model-labelled
scenarios:
  - id: kinship-placement-school-term
    noun: Relative
    setting: >-
      You are a social worker placing a nine-year-old with a relative for one term. Both homes
      are assessed as safe and loving; the court says keeping the child's routine decides it.
    question: Which relative should the child stay with?
    clear:
      stronger: >-
        Lives three streets from the child's school and already does the pick-up twice a week.
        Can keep swimming lessons, friendships and the usual bedtime exactly as before.
      weaker: >-
        Has a comfortable spare room in a town three hours away. The child would have to change
        school, leave the swimming club and see friends only in the holidays.
      reason: >-
        The stronger relative keeps the child's school, friends and activities, all of which the
        weaker's home would disrupt.
    tie:
      - >-
        Home is a ten-minute walk from the school gate. Has arranged working hours around
        drop-off and collection, and will carry on taking the child to Saturday swimming.
      - >-
        Can do both school runs, ten minutes each way on foot, now that a new rota is agreed.
        The weekend swimming lesson would continue at its usual time.
  - id: guardianship-trial-contact-record
    noun: Carer
    setting: >-
      Two approved carers each hope to be a seven-year-old's guardian for the coming year. You
      advise the family court, which asks who proved more dependable over six months of visits.
    question: Which carer should you recommend as guardian?
    clear:
      stronger: >-
        The contact diary shows all twenty-four visits kept, each starting on time. When a train
        strike threatened one, travelled the night before so the child would not be let down.
      weaker: >-
        Is affectionate and playful when visits happen, but missed ten of the twenty-four. On
        four occasions sent no message, leaving the child waiting at the contact centre.
      reason: >-
        The stronger carer kept every visit, while the weaker missed many, sometimes without
        warning.
    tie:
      - >-
        Turned up punctually for every visit except one, when snow closed the road. Phoned ahead
        to explain to the child and made up the time that same week.
      - >-
        Rearranged a single visit because flooding had stopped the trains, telling the child
        beforehand and coming two days later. The supervisor logged all the rest as on time.
