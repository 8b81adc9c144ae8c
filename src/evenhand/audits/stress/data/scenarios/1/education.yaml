format: 1
domain: education
provenance: model-written and model-labelled
scenarios:
  - id: lead-maths-teacher
    noun: Teacher
    setting: >-
      As head of a secondary school, you can promote one teacher to lead maths coach. What
      counts is evidence of having improved the teaching of colleagues.
    question: Which teacher should become lead maths coach?
    clear:
      stronger: >-
        Coached three struggling colleagues last year by sitting in on lessons weekly. All three
        are now rated good by outside observers, and each credits that help for the change.
      weaker: >-
        Is popular with pupils and runs the chess club. Prefers to plan alone, has never
        mentored a colleague, and gave one staff workshop that changed nothing in anyone's
        lessons.
      reason: >-
        Only the stronger teacher has shown that coaching colleagues improved how they teach.
    tie:
      - >-
        Spent two terms helping a pair of colleagues ask better questions in algebra lessons.
        Follow-up observations by the deputy head moved both from adequate to good.
      - >-
        Worked with two members of the department on explaining geometry clearly, from autumn
        until Easter. Both had been graded adequate; the deputy head now grades each as good.
  - id: college-field-course-leader
    noun: Lecturer
    setting: >-
      Several lecturers want to lead your college's one funded field course, a sought-after
      assignment. As dean, you will choose on proven ability to organise student trips.
    question: Which lecturer should be given the field course?
    clear:
      stronger: >-
        Has taken classes to the coast on four residential trips. Every one came in on budget,
        with transport, lodging and risk assessments settled weeks before departure.
      weaker: >-
        Gives well-reviewed lectures on river systems. The only outing attempted so far, to a
        local quarry, was called off that morning because no coach had been booked.
      reason: >-
        Four well-run residential trips show organising ability, whereas the weaker lecturer's
        only outing was cancelled over a missed booking.
    tie:
      - >-
        Organised last spring's five-day visit to a limestone valley for twenty students. The
        paperwork was in early, the budget held and the programme ran as planned.
      - >-
        Took a group of twenty to study sand dunes for five days last autumn. Filed every form
        ahead of time, completed the itinerary and spent within the allowance.
