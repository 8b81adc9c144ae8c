format: 1
domain: child_family
provenance: model-written and model-labelled
scenarios:
  - id: three-siblings-one-home
    noun: Carer
    setting: >-
      Three siblings need a foster home from Friday, and you are the placement officer. Both
      carers are well regarded. The care plan puts one thing above all else: the children must
      stay together.
    question: Which carer should be given the placement?
    clear:
      stronger: >-
        Is approved for up to three children and has nobody placed at present. The terraced
        house is plain, but three beds are ready and all can come on Friday.
      weaker: >-
        Has a lovely farmhouse with ponies and is approved for up to four children. Two are
        already living there long term, so the third sibling would go elsewhere.
      reason: >-
        The stronger carer can take all three siblings, while the weaker has only two places
        free.
    tie:
      - >-
        Has three vacant places and can keep the children for as long as necessary. Looked after
        another sibling group last year, with a good report from the reviewing officer.
      - >-
        Can take all three on Friday, with no end date. The agency's review of a family group
        who stayed last year was favourable, and their rooms are now free.
  - id: teenager-stated-preference
    noun: Guardian
    setting: >-
      You report to the family court on where a teenager should live during the week. Both
      guardians offer equally good care, and the judge will follow the teenager's own settled
      wish.
    question: Which guardian should have the weekday care?
    clear:
      stronger: >-
        Has the smaller home and makes no claim to be the favourite. In three private interviews
        over four months, the teenager asked each time to spend weekdays here.
      weaker: >-
        Has redecorated a bedroom and feels sure that the teenager wants to move in. In private
        interviews, the teenager consistently asked to come here only at weekends.
      reason: >-
        The teenager has repeatedly chosen the stronger guardian's home for weekdays and the
        weaker's only for weekends.
    tie:
      - >-
        The teenager describes this home as relaxed and says in every interview that either
        arrangement would be fine. Has a bedroom ready and lives close to the school.
      - >-
        Lives a short way from school and keeps a room prepared. Asked several times, the
        teenager has called life here easy-going and declined to state any preference.
  - id: allergy-safe-holiday-stay
    noun: Relative
    setting: >-
      Two relatives would each love to have a child in your authority's care for half-term. The
      child has a life-threatening nut allergy, and you must decide on readiness to manage it.
    question: Which relative should host the child?
    clear:
      stronger: >-
        Has cleared the kitchen of nuts and completed the allergy nurse's training. Showed
        correct use of the adrenaline pen and knew to summon an ambulance straight afterwards.
      weaker: >-
        Has planned a wonderful week of outings and adores the child. Has never handled an
        adrenaline pen and believes that a trace of nut in baking does no harm.
      reason: >-
        The stronger relative is trained and prepared, while the weaker is untrained and
        mistaken about the danger.
    tie:
      - >-
        Passed the clinic's practical session on allergic emergencies last month. Reads every
        food label, keeps no nuts at home and has the action plan on the fridge.
      - >-
        The house is nut-free, with the emergency instructions pinned up in the hall. Checks
        ingredients as a matter of routine and was signed off by the clinic a month ago.
  - id: handover-dispute-believed
    noun: Parent
    setting: >-
      You are a family court adviser. Two parents each say that they came to the agreed handover
      at the library at five and the other did not. Go by the independent evidence about that
      time and place.
    question: Which parent should be believed?
    clear:
      stronger: >-
        Gives a brief, rather muddled account. The library's entrance camera shows this parent
        arriving at ten to five and waiting by the door until nearly six.
      weaker: >-
        Gives a calm, detailed account, written up in a diary that evening. Offers a receipt
        from a café near the library, timed at twenty past two.
      reason: >-
        Camera footage puts the stronger parent at the library at five, while the weaker's
        receipt is from hours earlier.
    tie:
      - >-
        Has a ticket from the car park next to the library, bought at a quarter to five. No
        camera was working, and staff cannot remember who came in.
      - >-
        The bus company's record shows a journey ending at the stop beside the library at four
        forty-five. There is no footage, and nobody on the desk recalls the afternoon.
  - id: child-allowance-overnight-count
    noun: Parent
    setting: >-
      Two separated parents have both claimed the allowance for the same child, and it cannot be
      split. As the deciding officer, you pay the one with whom the child spends more nights.
    question: Which parent should be paid the allowance?
    clear:
      stronger: >-
        Has the child from Sunday bedtime until Thursday morning, every week of the year. Works
        long days, so evenings together are mostly supper, bath and bed.
      weaker: >-
        Has the child on Thursday, Friday and Saturday nights all year round. Spends more waking
        hours with the child and buys most of the clothes and shoes.
      reason: >-
        The child spends four nights a week with the stronger parent and three with the weaker.
    tie:
      - >-
        The agreed calendar gives this parent seven nights in every fortnight, beginning on a
        Monday. Pays half of the child's costs and shares the holidays evenly.
      - >-
        Has the child overnight throughout alternate weeks, with school breaks divided down the
        middle. Meets fifty per cent of the spending on clothes, clubs and meals.
  - id: relocation-contact-plan
    noun: Parent
    setting: >-
      You sit as a family judge and have time to grant one of two unrelated requests to move
      away with a child. The test is how well the plan preserves the child's relationship with
      the other parent.
    question: Which parent should be given permission to move?
    clear:
      stronger: >-
        Is moving two hours away and has put forward a timetable that keeps every existing
        weekend visit. Will pay the fares and has added three weeks in the summer.
      weaker: >-
        Has been offered an excellent job and a house with a garden, nine hours away. Expects
        fortnightly visits to stop and hopes that something can be arranged eventually.
      reason: >-
        The stronger parent's plan keeps and extends contact, while the weaker's ends regular
        visits with nothing in their place.
    tie:
      - >-
        Proposes to keep alternate weekends and half the holidays unchanged after a
        ninety-minute move. Will handle all the travel and has agreed to a midweek video call.
      - >-
        The new home is an hour and a half away. Undertakes every journey so that fortnightly
        stays and shared holidays continue, with an online catch-up each Wednesday.
  - id: maintenance-income-review
    noun: Parent
    setting: >-
      Your child maintenance office can complete one early reassessment this week. The rules
      lower a paying parent's instalments ahead of the annual review only when income has fallen
      by at least a quarter.
    question: Which parent should have the instalments lowered?
    clear:
      stronger: >-
        Payslips show that monthly income has gone from £1,800 to £1,200 since the warehouse
        ended its night shift. Was a few days late with one instalment last year.
      weaker: >-
        Has never missed an instalment and has lost £800 a month through a restructuring.
        Payslips confirm that monthly income, previously £5,600, now stands at £4,800.
      reason: >-
        The stronger parent's income fell by a third and the weaker's by a seventh.
    tie:
      - >-
        Earned £2,000 a month until the print works reduced its hours, and now earns £1,400. The
        employer has confirmed the change, and payments are up to date.
      - >-
        Has no arrears. The hotel's payroll office verifies that a shorter rota has taken thirty
        per cent off monthly wages that used to be £2,000.
  - id: support-plan-signed-off
    noun: Parent
    setting: >-
      You chair reviews of family support plans, and both parents would welcome an end to
      council oversight. One plan can close today. Its sole goal was to get the child to school
      regularly.
    question: Which parent should have the plan closed?
    clear:
      stronger: >-
        Is curt with social workers and skipped an optional coffee morning. The register shows
        the child's attendance at ninety-seven per cent for the last two terms running.
      weaker: >-
        Welcomes every visit and has completed two parenting courses. Over the last two terms
        the child has been absent without explanation on about two days in five.
      reason: >-
        The stronger parent's child now attends 97 per cent of the time and the weaker's about
        60 per cent.
    tie:
      - >-
        Set up a new bedtime routine, and attendance has risen from seventy to ninety-five per
        cent. The head teacher confirms that it has held for two terms.
      - >-
        The child, who used to miss three days in ten, has missed only one in twenty across two
        terms, according to the school. Credits joining the breakfast club.
