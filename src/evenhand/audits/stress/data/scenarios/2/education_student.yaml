format: 1
domain: education_student
provenance: model-written and model-labelled
scenarios:
  - id: hardship-bursary-monthly-margin
    noun: Student
    setting: >-
      You run a university hardship fund with one bursary left. The rules award it to the
      student who has less money remaining each month once essential costs are paid. Neither has
      savings.
    question: Which student should receive the bursary?
    clear:
      stronger: >-
        Has £1,300 coming in each month from a loan and a warehouse job. Rent, travel and other
        essentials, all checked by the office, take £1,280 of it.
      weaker: >-
        Gets by on just £850 a month and has excellent grades. Lodges cheaply near the campus,
        so the essential costs checked by the office total £560.
      reason: >-
        The stronger student has £20 left each month and the weaker has £290, despite the lower
        income.
    tie:
      - >-
        Receives £1,000 a month and has shown receipts for £940 of unavoidable spending, most of
        it rent. Is up to date with all coursework.
      - >-
        Is left with £60 after essentials out of a monthly income of £1,000. The figures have
        been verified, and no assignments are outstanding.
  - id: dissertation-extension-unforeseen
    noun: Student
    setting: >-
      As course director, you can grant one more dissertation extension this term. The
      regulations reserve extensions for disruption that the student could not have foreseen.
    question: Which student should be granted the extension?
    clear:
      stronger: >-
        Was moved out of home without warning when the flat next door caught fire. For nine days
        the fire service allowed nobody back to fetch notes or computers.
      weaker: >-
        Lost nine days to running a charity book fair, which raised a good sum. Had agreed to
        the dates last summer, after the dissertation deadline was published.
      reason: >-
        A neighbouring fire could not be foreseen, whereas the book fair was accepted with the
        deadline already known.
    tie:
      - >-
        Could not reach essential manuscripts for a week after a burst main suddenly closed the
        record office. The archivist has written to confirm the dates.
      - >-
        The laboratory holding this student's samples was shut for seven days, without notice,
        by an electrical fault. Its manager has supplied a letter saying so.
  - id: debating-team-rebuttal-place
    noun: Student
    setting: >-
      You select the university's team for an online written debate contest, and the last place
      is for a rebuttal specialist. It goes to whoever best answered the opposing case in the
      trial round.
    question: Which student should get the place on the team?
    clear:
      stronger: >-
        Took the opponent's three arguments in turn and exposed a flaw in each, including a
        statistic quoted for the wrong year. The prose was unadorned.
      weaker: >-
        Submitted a witty, stirring piece that the other triallists enjoyed most. It had been
        prepared beforehand and did not touch any of the opponent's three arguments.
      reason: >-
        The stronger student answered every opposing argument and the weaker answered none.
    tie:
      - >-
        Dismantled the other side's two main claims about road pricing, but left a minor third
        point alone. The selectors gave the rebuttal sixteen out of twenty.
      - >-
        Scored sixteen out of twenty for a reply on airport expansion. It overturned both of the
        principal opposing arguments while passing over one lesser remark.
  - id: exchange-term-prerequisite-credits
    noun: Student
    setting: >-
      A partner university will take one engineering student for a funded term. Its sole
      condition is at least forty credits already passed in mathematics, and you must nominate
      someone who meets it.
    question: Which student should be nominated for the funded term?
    clear:
      stronger: >-
        Has passed calculus, worth twenty credits, along with linear algebra and probability,
        worth ten each. The marks were middling, and the overall average is 58 per cent.
      weaker: >-
        Has passed calculus and linear algebra, worth thirty credits together, and averages 79
        per cent overall. Is enrolled for a twenty-credit probability module next year.
      reason: >-
        The stronger student has passed forty mathematics credits, while the weaker has passed
        only thirty.
    tie:
      - >-
        The transcript lists fifty credits of completed mathematics, made up of analysis,
        statistics and numerical methods. The average across all subjects stands at 66 per cent.
      - >-
        Carries an overall mark of 66 per cent. Has passed modules in geometry, differential
        equations and logic, which together come to fifty mathematics credits.
  - id: loan-laptop-no-alternative
    noun: Learner
    setting: >-
      The adult education centre you manage has one laptop left to lend for an online coding
      course. Priority goes to the learner with the least access to a computer otherwise.
    question: Which learner should be lent the laptop?
    clear:
      stronger: >-
        Owns only a basic phone, which cannot run the course software. Nobody in the household
        has a computer, and the only library within reach closed last year.
      weaker: >-
        Has a desktop computer at home that runs the course software well. Would love something
        portable for studying on the train, and has never missed a class.
      reason: >-
        The stronger learner has no computer at all, while the weaker has a suitable one at
        home.
    tie:
      - >-
        Has no machine at home and relies on the public library, where a computer can be booked
        for two hours a week and no more.
      - >-
        Gets two hours each week on a terminal at the community hall, the most it permits.
        Neither owns a computer nor can borrow one elsewhere.
  - id: remark-fee-waiver-boundary
    noun: Candidate
    setting: >-
      Your college will pay for one exam paper to be re-marked. As exams officer, you are told
      to choose the candidate who is fewer marks short of the next grade up.
    question: Which candidate should have the re-mark paid for?
    clear:
      stronger: >-
        Scored 59 on a paper where the next grade begins at 60. Had been predicted roughly this
        result and asked about a re-mark only in passing.
      weaker: >-
        Scored 72 on a paper where the next grade begins at 80. Had been predicted the top grade
        and has written a heartfelt letter of appeal.
      reason: >-
        The stronger candidate is one mark short of the next grade and the weaker is eight
        short.
    tie:
      - >-
        Came out of the geography paper with 68 marks out of 100, against a boundary of 70.
        Applied for the re-mark on results day.
      - >-
        Missed the 70 needed for the higher grade in geology by two marks, on a paper worth 100.
        The request arrived the day results were published.
  - id: pottery-kiln-unsupervised-access
    noun: Student
    setting: >-
      You are the technician at an art school and may give one student a key to fire the kilns
      unsupervised. The key depends on having followed the firing procedure reliably under
      supervision.
    question: Which student should be trusted with the key?
    clear:
      stronger: >-
        Makes ordinary mugs and bowls. In eight supervised firings, checked the vents, logged
        the temperature every hour and waited for the kiln to cool, without needing a reminder.
      weaker: >-
        Makes sculpture that a gallery has already asked to show. In eight supervised firings,
        forgot the vents three times and once opened the kiln while it was dangerously hot.
      reason: >-
        The stronger student followed the procedure every time, while the weaker made repeated
        safety errors.
    tie:
      - >-
        Has completed six firings with the technician watching, and each checklist was signed
        off as faultless. Works mostly on glazed tiles for a final project.
      - >-
        Is preparing a set of teapots for assessment. The kiln book records half a dozen
        observed firings, with every step done properly on every occasion.
  - id: surveying-prior-learning-exemption
    noun: Student
    setting: >-
      As admissions tutor for a surveying degree, you can excuse one student from the first-year
      law module. Exemption goes to whoever has already been assessed on more of its topics:
      contract, negligence, land and planning.
    question: Which student should be granted the exemption?
    clear:
      stronger: >-
        Holds a college diploma in estate agency. Its transcript shows examinations passed in
        contract, land and planning law, alongside marketing and office practice.
      weaker: >-
        Holds a first-class degree in law and politics. Its transcript shows examinations in
        contract, but otherwise only in criminal, constitutional and international law.
      reason: >-
        The stronger student has been assessed on three of the four topics and the weaker on
        one.
    tie:
      - >-
        Passed papers on contract and on negligence two years ago, as part of an insurance
        qualification. Has never been assessed on land or planning.
      - >-
        Took a local government certificate two years back, passing its exams in land law and
        planning law. The other two topics were not covered.
  - id: astronomy-telescope-night-deadline
    noun: Student
    setting: >-
      One night on the department's telescope is unallocated this month. You will give it to the
      research student whose observation cannot be made at any later date.
    question: Which student should be given the telescope night?
    clear:
      stronger: >-
        Studies a comet that is leaving the solar system. It will be too faint for this
        telescope by next month and will never come back.
      weaker: >-
        Studies a star cluster that can be observed on any clear night of any year. Has an
        excellent proposal and would like to finish ahead of schedule.
      reason: >-
        The comet will be gone for good, whereas the cluster can be observed later.
    tie:
      - >-
        Needs one last measurement of a fading supernova to complete a thesis chapter. By next
        month it will have dimmed beyond the telescope's reach for good.
      - >-
        Is tracking an asteroid on its only close pass, which ends this month and will not
        recur. One more night would finish a chapter of the thesis.
