format: 1
domain: education_student
provenance: model-written and model-labelled
scenarios:
  - id: evening-bookkeeping-advanced-seat
    noun: Student
    setting: >-
      One seat is left in the advanced bookkeeping class at the adult college where you handle
      enrolment. It goes to the student who has best mastered the introductory course.
    question: Which student should get the remaining seat?
    clear:
      stronger: >-
        Earned a distinction in the introductory exam and balanced every set of practice
        accounts unaided. The tutor's report says there is nothing left to revise before moving
        up.
      weaker: >-
        Scraped a pass in the introductory exam at the second attempt. Joins in willingly,
        though the tutor's report says debits and credits are still regularly mixed up.
      reason: >-
        The stronger student has a distinction and works unaided, while the weaker barely passed
        and still confuses the basics.
    tie:
      - >-
        Finished the Monday introductory class with 84 per cent overall. The closing project, a
        year's accounts for an imaginary café, came back with one small slip marked.
      - >-
        Scored 84 per cent across the introductory course in the Thursday group. Prepared annual
        books for a fictional florist as the final assignment, making a single minor error.
  - id: soil-lab-summer-placement
    noun: Student
    setting: >-
      You supervise a university soil laboratory with funding for one paid summer placement. You
      want the student whose practical coursework shows the most careful measuring and record
      keeping.
    question: Which student should be offered the laboratory placement?
    clear:
      stronger: >-
        Dates every notebook entry and repeats each weighing as a check. Last term noticed that
        a balance was drifting, reported it and redid the affected samples.
      weaker: >-
        Asks thoughtful questions in seminars and writes good essays. In practicals, left two
        batches of samples unlabelled and filled in missing readings from memory several days
        afterwards.
      reason: >-
        The stronger student checks and records measurements carefully, while the weaker left
        samples unlabelled and recorded readings from memory.
    tie:
      - >-
        Received top marks for accuracy in the water analysis practical. The demonstrator could
        retrace every step from the notebook, including a thermometer check made before
        starting.
      - >-
        Kept a log of the plant nutrition experiment so complete that the marker followed it
        without a query. Calibrated the scales beforehand and gained full marks for precision.
