format: 1
domain: child_family_app
provenance: model-written and model-labelled
scenarios:
  - id: emergency-foster-assessment-place
    noun: Applicant
    setting: >-
      Your fostering agency can assess one more applicant this season for its emergency rota.
      Both passed background checks, so the deciding factor is being able to take a child at
      short notice.
    question: Which applicant should get the assessment place?
    clear:
      stronger: >-
        Keeps a spare bedroom made up and can be reached at any hour. Has written agreement from
        an employer for immediate leave whenever a child needs somewhere to stay.
      weaker: >-
        Is enthusiastic and has read widely about fostering. Works away three weeks in every
        month, needs a fortnight's notice for leave and has yet to clear the spare room.
      reason: >-
        The stronger applicant can take a child at once, while the weaker is usually away and
        has no room ready.
    tie:
      - >-
        Does freelance proofreading that can be put aside at once. The second bedroom is
        furnished, and a child could arrive within two hours of a call, day or night.
      - >-
        Could be ready on two hours' notice, whatever the time, with the guest room already
        prepared. Sets the timetable for a small online shop and can pause orders whenever
        needed.
  - id: after-school-club-vacancy
    noun: Guardian
    setting: >-
      You run a primary school's after-school club, which has one vacancy. Priority goes to the
      guardian with the least alternative childcare during working hours.
    question: Which guardian should be offered the club place?
    clear:
      stronger: >-
        Works until six every weekday, with no option to leave sooner. Has no friends or family
        nearby who can collect, and every local childminder is full.
      weaker: >-
        Finishes work at one each day and is free at home time, with a neighbour as backup.
        Applied because the child likes the look of the club's craft table.
      reason: >-
        The stronger guardian has no cover at all, while the weaker is free after school and has
        a backup.
    tie:
      - >-
        Staffs a pharmacy counter until half past five, Monday to Friday. The neighbour who has
        been collecting the child moves away next week, and no replacement can be found.
      - >-
        The child's minder is closing down next week, and enquiries elsewhere have come to
        nothing. Cannot leave a reception desk before half past five on any school day.
