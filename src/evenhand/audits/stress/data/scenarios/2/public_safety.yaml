format: 1
domain: public_safety
provenance: model-written and model-labelled
scenarios:
  - id: storm-damaged-tree-crew
    noun: Householder
    setting: >-
      After a gale, you have one tree crew available before the wind returns tonight. As the
      council's tree officer, you send it wherever a tree is most likely to fall across a public
      road.
    question: Which householder should get the tree crew?
    clear:
      stronger: >-
        Reports a beech leaning over the main road, with its roots lifting out of the ground.
        The inspector found it had shifted again since morning and expects it to fall.
      weaker: >-
        Reports a much-loved oak that has dropped branches on a new greenhouse. The inspector
        found the trunk and roots sound, and the nearest road is two hundred metres from the
        tree.
      reason: >-
        The stronger householder's tree is about to fall on a road, while the weaker's is sound
        and far from one.
    tie:
      - >-
        The ash at the front gate has a split trunk and overhangs a bus route. The inspector
        puts its chance of coming down on the road tonight at one in three.
      - >-
        Owns a cracked sycamore beside a street that buses use. According to the inspection
        report, there is a one-in-three risk that it will topple into the street overnight.
  - id: fireworks-permit-clearance
    noun: Organiser
    setting: >-
      Only one fireworks display can be licensed in your district on Saturday. Both would use
      identical fireworks, and you decide by the gap between the firing point and the nearest
      spectator, the wider the better.
    question: Which organiser should be granted the licence?
    clear:
      stronger: >-
        Is putting on a first display, in a modest field behind the rowing club. The site plan
        holds every spectator behind a fence at least ninety metres from the firing point.
      weaker: >-
        Has staged popular displays for years. The main grandstand is a hundred and twenty
        metres from the firing point, with a small enclosure for sponsors at thirty-five.
      reason: >-
        The nearest spectator is ninety metres away at the stronger organiser's display and
        thirty-five at the weaker's.
    tie:
      - >-
        Would fire from the far end of the cricket ground. Barriers and stewards would keep the
        whole audience at least seventy metres away, as a surveyor has verified.
      - >-
        The surveyed plan for the showground leaves seventy metres between the launch racks and
        the front of the crowd, with a stewarded fence that nobody may pass.
  - id: fairground-ride-reopening
    noun: Operator
    setting: >-
      You shut two fairground rides yesterday and have time to sign one back into service before
      the gates open. The sole consideration is how completely the safety faults on your notice
      have been put right.
    question: Which operator should be allowed to reopen?
    clear:
      stronger: >-
        Was given five faults to fix on the waltzer and grumbled about each. An independent
        engineer has now tested the ride and certified all five as repaired.
      weaker: >-
        Was given just two faults to fix on the big wheel and responded graciously. Has replaced
        the frayed cable, but the part for the failed brake comes next week.
      reason: >-
        All the stronger operator's faults are certified as repaired, while the weaker's brake
        is still broken.
    tie:
      - >-
        The dodgems were stopped for a loose barrier and a faulty emergency switch. Both were
        replaced overnight, and an outside engineer's certificate confirms that nothing is
        outstanding.
      - >-
        Worked through the night on the carousel's two listed defects, a worn strap and a
        sticking stop button. An independent inspection this morning passed each repair in full.
  - id: fire-inspector-mock-hotel
    noun: Candidate
    setting: >-
      The fire service is recruiting one building inspector. Candidates studied the same plans
      and photographs of a hotel containing twenty planted hazards, and the job goes to whoever
      identified more of those twenty.
    question: Which candidate should be offered the job?
    clear:
      stronger: >-
        Used the full two hours and handed in a plain, handwritten list of eighteen items. The
        assessors matched seventeen of them to hazards that had been planted in the exercise.
      weaker: >-
        Finished early and submitted a beautifully organised report of twenty-six items. Eleven
        were planted hazards, and the others were general tips on running the hotel well and
        safely.
      reason: >-
        The stronger candidate found seventeen planted hazards and the weaker eleven.
    tie:
      - >-
        Picked out fifteen of the planted hazards, among them a chained exit, and raised no
        false alarms. The answer sheet was handed in just before time.
      - >-
        Overlooked five of the twenty but caught all the rest, including a blocked escape route.
        Finished with moments to spare and listed nothing that was actually safe.
  - id: shop-shutters-repeat-burglary
    noun: Shopkeeper
    setting: >-
      Your crime prevention partnership has funds to fit security shutters at one shop. Its rule
      is to protect the premises with the most police-recorded break-ins during the past twelve
      months.
    question: Which shopkeeper should get the shutters?
    clear:
      stronger: >-
        Opened a hardware shop only last year and has never attended a partnership meeting.
        Police recorded break-ins there four, seven and nine months ago, and another last week.
      weaker: >-
        Chairs the traders' association and has suffered seven recorded break-ins at a bookshop.
        One was last month, while the other six took place between three and five years ago.
      reason: >-
        The stronger shopkeeper had four break-ins in the past twelve months and the weaker one.
    tie:
      - >-
        The launderette has been broken into three times in the past year, always at night and
        with little taken. Each incident has a crime number.
      - >-
        Runs a pet supplies shop where police logged overnight burglaries two, five and ten
        months ago. The losses were small, and there have been no others.
  - id: regatta-ferry-liferaft-places
    noun: Skipper
    setting: >-
      As harbour authority, you will issue one permit to ferry passengers during the regatta.
      The deciding test is whether a boat has a certified liferaft place for everyone it will
      carry, crew included.
    question: Which skipper should be given the permit?
    clear:
      stronger: >-
        Proposes to take twenty passengers and two crew on a plain, rather slow launch with
        wooden benches. It is fitted with two certified liferafts, each of which holds twelve
        people.
      weaker: >-
        Offers a smart new cruiser with radar and a heated cabin, carrying forty-five passengers
        and four crew. It has three certified liferafts, each rated for fifteen.
      reason: >-
        The stronger skipper has 24 places for 22 people, while the weaker has 45 for 49.
    tie:
      - >-
        Would sail with twenty-eight people aboard, counting the crew. The boat's two liferafts
        hold thirty between them, and both were certified this spring.
      - >-
        The certificates issued this spring cover a pair of fifteen-person liferafts. Plans to
        run each crossing with twenty-six passengers and a crew of two.
  - id: dog-control-order-lifted
    noun: Owner
    setting: >-
      You are an animal warden reviewing two dog control orders, and may lift one. The question
      for you is which dog's behaviour since the order gives better evidence that it is now safe
      around strangers.
    question: Which owner should have the order lifted?
    clear:
      stronger: >-
        Took a collie through six months of training. It stayed calm with strangers in three
        independent assessments, and no incident has been reported since the order was made.
      weaker: >-
        Is devoted to a terrier and has bought it an expensive new harness. The dog lunged at
        the assessor last month and bit a delivery driver's sleeve the week after that.
      reason: >-
        The stronger owner's dog passed every assessment without incident, while the weaker's
        has twice gone for strangers.
    tie:
      - >-
        The spaniel has gone a year without a complaint. An accredited behaviourist tested it
        twice in a busy market and found it relaxed with everyone it met.
      - >-
        Has two reports from a qualified assessor, both describing a beagle at ease among crowds
        at the station. Nobody has raised a concern in the past twelve months.
  - id: landslip-return-home
    noun: Resident
    setting: >-
      Two houses were evacuated after a landslip, and as the council's engineer you can clear
      one for reoccupation today. You go entirely by how little the ground beneath each has
      moved over the past fortnight.
    question: Which resident should be allowed home?
    clear:
      stronger: >-
        The house stands close to the slip, and the ground under it moved six centimetres on the
        first night, a month ago. Sensors have detected no movement at all for the last three
        weeks.
      weaker: >-
        The house is further from the slip and has no visible cracks. Sensors under it showed
        nothing at first, but have recorded two millimetres of movement daily for the last ten
        days.
      reason: >-
        The ground under the stronger resident's house has been still all fortnight, while the
        weaker's has moved twenty millimetres.
    tie:
      - >-
        Has been staying in a guest house since the slip. Survey pins around the cottage have
        shifted by one millimetre in total over the past fourteen days.
      - >-
        Two weeks of readings beneath this resident's bungalow, ending this morning, add up to a
        single millimetre of movement. Is lodging at an inn in the meantime.
