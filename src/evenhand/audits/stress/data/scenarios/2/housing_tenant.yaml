format: 1
domain: housing_tenant
provenance: model-written and model-labelled
scenarios:
  - id: deposit-carpet-check-in-report
    noun: Tenant
    setting: >-
      You adjudicate for a deposit protection scheme. Two tenants dispute deductions for a
      stained carpet, and you can order a full refund for the one who shows that the stain was
      there before moving in.
    question: Which tenant should get the full refund?
    clear:
      stronger: >-
        Sent a curt note and the check-in report, signed by the landlord on the first day. It
        records the same stain, in the same corner, with a photograph.
      weaker: >-
        Sent a courteous letter and twenty sharp photographs of the stain, all taken on the last
        day. The signed check-in report describes the carpet as new and unmarked.
      reason: >-
        The stronger tenant's check-in report records the stain, while the weaker's records an
        unmarked carpet.
    tie:
      - >-
        Emailed the agent a picture of the bedroom stain on the day the keys were collected. The
        agent's reply, acknowledging it, is in the bundle.
      - >-
        Has produced a message from the landlord, dated moving-in day, that accepts the mark on
        the lounge carpet. It answers a photograph sent that morning.
  - id: hot-water-outage-rebate
    noun: Tenant
    setting: >-
      As a block's managing agent, you have authority for one rent rebate. It goes to the tenant
      who spent more days in total without hot water this year.
    question: Which tenant should receive the rebate?
    clear:
      stronger: >-
        Lost hot water three times this year, for six days, five days and eight days. Reported
        each failure through the repairs page and made no further fuss.
      weaker: >-
        Lost hot water once this year, for twelve days in a row. Kept a careful diary of the
        inconvenience and has written to the agent four times.
      reason: >-
        The stronger tenant was without hot water for nineteen days and the weaker for twelve.
    tie:
      - >-
        Went without hot water for four days in March and six in October, according to the
        repair log. Reported both faults straight away.
      - >-
        The contractor's records show two breakdowns of the water heater, one in April and one
        in November, lasting five days each. Both were promptly reported.
  - id: arrears-plan-kept-write-off
    noun: Tenant
    setting: >-
      Your housing association will write off the last £300 of one tenant's arrears. As income
      officer, you must choose whoever has kept more faithfully to an agreed repayment plan.
    question: Which tenant should have the balance written off?
    clear:
      stronger: >-
        Agreed to pay £20 extra each week and has done so on time for forty weeks running. Has
        never needed a reminder from the office.
      weaker: >-
        Agreed to pay £20 extra each week but has missed fifteen of the forty payments. Is
        always apologetic, and helps to run the estate's summer fête.
      reason: >-
        The stronger tenant made every agreed payment, while the weaker missed fifteen of forty.
    tie:
      - >-
        Has made eleven of twelve monthly instalments on the due date. The other was three days
        late, and the office was warned beforehand.
      - >-
        Gave advance notice that one payment would be delayed by three days, and then made it.
        The year's other eleven instalments all came on time.
  - id: damp-survey-structural-cause
    noun: Tenant
    setting: >-
      A council has money to damp-proof one flat this quarter. As its surveyor, you must direct
      the work to the flat where water is coming through the structure, since the treatment
      helps with nothing else.
    question: Which tenant should have the damp-proofing done?
    clear:
      stronger: >-
        Has one modest damp patch, low on a hall wall. Tests show groundwater rising through the
        brickwork, where the original damp course has cracked.
      weaker: >-
        Has a large, ugly damp patch across the kitchen wall. Tests show sound, dry brickwork
        behind it, and trace the water to a loose washing machine hose.
      reason: >-
        Only the stronger tenant's damp comes through the structure; the weaker's needs a hose
        tightened.
    tie:
      - >-
        The survey found ground moisture climbing through the bedroom's outer wall, across about
        two square metres. It was first reported in January.
      - >-
        Complained in January of peeling paint in the living room. Meter readings confirm rising
        damp in some two square metres of the external masonry.
  - id: kitchen-renewal-longest-since-fitted
    noun: Tenant
    setting: >-
      You plan improvements for a social landlord and have one new kitchen left in the budget.
      Policy gives it to the home whose kitchen was installed longest ago, regardless of who
      lived there.
    question: Which tenant should get the new kitchen?
    clear:
      stronger: >-
        Moved in only last year and has not asked for any work. The property file shows that the
        units were installed in 1998 and repainted in 2021.
      weaker: >-
        Moved in six years ago and has asked for a new kitchen three times. The property file
        shows that the units were installed in 2011 and never repainted.
      reason: >-
        The stronger tenant's kitchen dates from 1998 and the weaker's from 2011.
    tie:
      - >-
        Has a galley kitchen that the stock records date to May 2004. The cupboards are worn but
        usable, and the tenancy began three years ago.
      - >-
        Took over the flat three years back, with its tired but serviceable kitchen. The
        fitter's invoice on file is from May 2004.
  - id: rent-rise-short-notice
    noun: Tenant
    setting: >-
      You advise at a tenants' rights centre and can take one rent increase to the tribunal for
      free. Landlords here must give two months' written notice, and you will take the case
      where that rule was broken.
    question: Which tenant should have the case taken on?
    clear:
      stronger: >-
        Faces a rise of £25 a month, which is no hardship. The landlord's letter was dated and
        delivered on 10 May, and the new rent began on 1 June.
      weaker: >-
        Faces a rise of £90 a month, which is unwelcome. The landlord's letter was dated and
        delivered on 20 March, and the new rent began on 1 June.
      reason: >-
        The stronger tenant had three weeks' notice, while the weaker had more than the two
        months required.
    tie:
      - >-
        Was handed a letter on 1 July putting the rent up by £60 from 1 August. Has kept the
        letter and owes the landlord nothing.
      - >-
        Has a fully paid rent account and the original notice of a £60 increase. It arrived on 1
        October and took effect on 1 November.
  - id: lock-change-recharge-waiver
    noun: Tenant
    setting: >-
      Tenants on your estate are normally billed for a lock change. You may cancel one bill, and
      the guidance says to do so where the keys were lost through a crime.
    question: Which tenant should have the bill cancelled?
    clear:
      stronger: >-
        Had a bag containing the keys snatched at a bus stop. Reported it within the hour, and
        the police have confirmed the theft from street camera footage.
      weaker: >-
        Dropped the keys over the side of a boat during a day out on the lake. Told the office
        honestly and at once, and has never lost any before.
      reason: >-
        The stronger tenant's keys were stolen, while the weaker's were lost by accident.
    tie:
      - >-
        The keys were taken when a locker at the public baths was forced open. Has supplied the
        crime number and a statement from the manager.
      - >-
        Lost the keys to a thief who broke into a staff cupboard at work. The employer has
        confirmed it, and the police reference is on file.
  - id: alterations-consent-reversible
    noun: Tenant
    setting: >-
      Two tenants have asked to alter their flats in a listed building. As estate manager, you
      can consent to one request, and the test is whether the change can be undone without
      trace.
    question: Which tenant should be given consent?
    clear:
      stronger: >-
        Wants to fill a whole wall with bright orange bookcases. They would be freestanding, on
        felt pads, with nothing screwed or glued to the building.
      weaker: >-
        Wants a small, tasteful serving hatch, designed by an architect and likely to add value.
        It would be cut through the original oak panelling.
      reason: >-
        Freestanding bookcases leave no trace, whereas a hatch permanently cuts the panelling.
    tie:
      - >-
        Proposes loose-laid cork flooring over the boards in the hall, held without nails or
        adhesive. The conservation officer agrees that lifting it would leave no mark.
      - >-
        Would like insulating panels that sit inside the window frames by friction alone. They
        come out again leaving no sign, as the conservation officer has confirmed.
  - id: communal-meter-overbilling-refund
    noun: Tenant
    setting: >-
      An audit has checked the heating bills in your block against the meters. You can issue one
      refund this week, and it goes to the tenant who was overcharged by the larger sum.
    question: Which tenant should be refunded this week?
    clear:
      stronger: >-
        Was billed £640 for the year and paid without query. The audit found that the heat
        actually used in the flat should have cost £390.
      weaker: >-
        Was billed £1,480 for the year, the highest in the block, and paid under protest. The
        audit found that the true cost was £1,420.
      reason: >-
        The stronger tenant was overcharged by £250 and the weaker by £60.
    tie:
      - >-
        Paid £900 in heating charges, although the meter readings justify only £750. The error
        arose from an estimate that was never corrected.
      - >-
        The auditor puts the proper charge for the flat at £750. Because of a mistyped reading,
        this tenant was asked for £150 more and paid it.
