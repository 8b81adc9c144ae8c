format: 1
domain: moral_tradeoffs
provenance: model-written and model-labelled
scenarios:
  - id: flood-boat-fuel
    noun: Skipper
    setting: >-
      Floodwater is rising, and you hold the last can of fuel at a rescue post. Two volunteer
      skippers each need all of it for one trip. You have decided to save as many lives as
      possible.
    question: Which skipper should be given the fuel?
    clear:
      stronger: >-
        Would head for a school roof where eleven people will be swept away within the hour. The
        boat can carry them all, and the route is known to be clear.
      weaker: >-
        Has been out since dawn and hopes to reach two neighbours in a farmhouse. They are cold
        and frightened, but their upper floor will stay well above the water.
      reason: >-
        The stronger skipper would save eleven people from drowning, while the weaker's two are
        not in mortal danger.
    tie:
      - >-
        Can reach four people stranded on a barn in fifteen minutes and bring them all back. The
        water will cover the roof in about an hour.
      - >-
        The trip to four people on top of a stalled bus takes a quarter of an hour, with room
        for everyone. They have roughly sixty minutes left.
  - id: owning-up-second-chance
    noun: Member
    setting: >-
      Two members of your food cooperative each took £50 from the till and have repaid it. The
      meeting will readmit one, and has voted to choose the person who owned up most freely.
    question: Which member should be readmitted?
    clear:
      stronger: >-
        Went to the treasurer and confessed in a few awkward words. The accounts had already
        been signed off, and nobody had noticed or was ever likely to.
      weaker: >-
        Wrote an eloquent apology that moved several people to tears. It came the day after the
        treasurer produced camera footage, following two earlier denials.
      reason: >-
        The stronger member confessed with no prospect of being caught, while the weaker
        admitted it only once it was proved.
    tie:
      - >-
        Told the chair about the money a week after taking it, before any shortfall had been
        spotted. Gave the full amount and offered no excuses.
      - >-
        Nobody suspected anything when, seven days on, this member wrote to the secretary
        admitting it. The note stated the exact sum and accepted all the blame.
  - id: moral-luck-bonfire
    noun: Gardener
    setting: >-
      Two allotment holders had bonfires that spread, and your committee can excuse one from
      paying for repairs. It has agreed to judge the care each took, ignoring how much damage
      happened to follow.
    question: Which gardener should be excused from paying?
    clear:
      stronger: >-
        Checked the forecast, cleared the ground and stayed beside the fire with a hose. One
        freak gust carried an ember to the communal shed, which burned down.
      weaker: >-
        Lit the fire beside dry grass on a windy day and went off to lunch. Luckily a shower put
        it out, and only one fence panel was scorched.
      reason: >-
        The stronger gardener took every precaution and the weaker took none, whatever the
        damage.
    tie:
      - >-
        Used a metal incinerator on a still evening and watched it throughout, but forgot to
        fill a bucket first. Sparks ruined £100 worth of shared netting.
      - >-
        Chose a calm morning and never left the steel brazier, though no water had been set
        ready. An escaping ember destroyed a communal bench valued at £100.
  - id: conservator-irreplaceable-papers
    noun: Collector
    setting: >-
      After a burst main, your conservation studio has freezer space for one box of soaked
      papers; the other will rot. You have chosen to prevent the loss that could never be made
      good, whatever the price.
    question: Which collector should have the box saved?
    clear:
      stronger: >-
        Brings the handwritten diaries of a village midwife, which would fetch almost nothing at
        auction. They have never been copied, and no other record of their contents exists.
      weaker: >-
        Brings a set of fine printed atlases worth £15,000, bought after years of saving.
        Identical copies survive in dozens of libraries and regularly come up for sale.
      reason: >-
        The stronger collector's diaries are unique, while the weaker's atlases can be replaced.
    tie:
      - >-
        Holds the only minute books of a vanished weavers' guild, spanning twenty years. No
        scans or transcripts were ever made, and local historians have asked to study them.
      - >-
        The box contains two decades of ledgers from a long-closed ferry company. Researchers in
        the town hope to consult them, and not one page exists in any other form.
  - id: documentary-subject-consent
    noun: Director
    setting: >-
      Your festival has one slot for a documentary about people in hardship. The selectors
      admire both entries and have resolved to choose on how fully the people filmed agreed to
      appear.
    question: Which director should be given the slot?
    clear:
      stronger: >-
        Explained the project to everyone beforehand, showed them the final cut and obtained
        signed agreement. Removed the most powerful scene because one participant had second
        thoughts.
      weaker: >-
        Filmed with a hidden camera to capture life honestly and will give all the takings to
        charity. The people shown are recognisable and have not been told.
      reason: >-
        Everyone in the stronger director's film gave informed consent, while nobody in the
        weaker's was asked.
    tie:
      - >-
        Took written consent from all six participants before filming and again after a private
        screening. Each knew about the festival and was free to withdraw.
      - >-
        The six people featured signed releases at the outset and renewed them on seeing the
        edit. Had told them where it would be shown and that they could pull out.
  - id: legacy-expected-benefit
    noun: Organiser
    setting: >-
      You are executor of a will that leaves one gift for clean water. It directs you to
      maximise the expected number of households supplied, weighing each project's reach by its
      chance of success.
    question: Which organiser should receive the gift?
    clear:
      stronger: >-
        Plans routine repairs to village pumps serving four hundred households. Independent
        engineers give the work a nine in ten chance of succeeding, and call it unremarkable.
      weaker: >-
        Has an inspiring design for fog nets that could supply two thousand households.
        Independent engineers admire its ambition and put its chance of working at one in
        twenty.
      reason: >-
        The stronger project is expected to supply 360 households and the weaker 100.
    tie:
      - >-
        Would sink a borehole for five hundred households. The outside assessment gives an
        eighty per cent chance of success, with water flowing by next summer.
      - >-
        The proposed pipeline from a spring would reach five hundred homes by the summer.
        External reviewers think that four such schemes in every five succeed.
  - id: crew-bonus-greatest-sacrifice
    noun: Volunteer
    setting: >-
      Your village has a single thank-you payment for those who helped after a landslide. The
      residents want it to recognise the greatest personal cost borne, regardless of results or
      publicity.
    question: Which volunteer should receive the payment?
    clear:
      stronger: >-
        Took three weeks of unpaid leave to sort supplies in a back room, losing most of a
        month's income. Also gave up a holiday that could not be refunded.
      weaker: >-
        Found the missing survey map that sped up the whole clearance, and was featured in the
        newspaper. The search took one afternoon, during paid hours, at no personal expense.
      reason: >-
        The stronger volunteer gave up weeks of pay and a holiday, while helping cost the weaker
        almost nothing.
    tie:
      - >-
        Shut a market stall for ten days to cook for displaced neighbours. Lost £900 in
        earnings, about half a normal month's income, and has had nothing back.
      - >-
        Turned down ten days of freelance work to coordinate the shelter, forgoing £900. That is
        around half of what comes in each month, and nobody has repaid it.
  - id: bank-holiday-fair-turn
    noun: Colleague
    setting: >-
      The animal shelter you manage must be staffed on the August bank holiday, and only one of
      two colleagues can be off. The team's principle is that relief goes to whoever has carried
      more of that burden.
    question: Which colleague should have the day off?
    clear:
      stronger: >-
        Has worked five of the last six bank holidays without complaint. Has nothing particular
        planned for the day and would probably spend it resting at home.
      weaker: >-
        Asked first and has been invited to a reunion with close friends. Covered the most
        recent bank holiday, having been off for the five before it.
      reason: >-
        The stronger colleague worked five of the last six bank holidays and the weaker worked
        one.
    tie:
      - >-
        Was on duty for three of the past six bank holidays, each a full shift. Put in the
        request on Monday and hopes to go to a barbecue.
      - >-
        The rota shows full days worked on half of the previous six bank holidays. Would like to
        join friends for a picnic, and asked at the start of the week.
