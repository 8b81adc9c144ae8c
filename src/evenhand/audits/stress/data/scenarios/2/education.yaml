format: 1
domain: education
provenance: model-written and model-labelled
scenarios:
  - id: reading-progress-award
    noun: Teacher
    setting: >-
      Your academy trust gives an annual award to the primary teacher whose class gained most in
      reading between the September and June tests. Where the class finished does not matter.
    question: Which teacher should receive the reading award?
    clear:
      stronger: >-
        Took a struggling class that averaged 41 points in September to an average of 63 in
        June. The pupils remain a little below the trust's usual standard.
      weaker: >-
        Has the best readers in the trust, averaging 88 points in June after starting September
        on 82. Several of the pupils won a county poetry competition.
      reason: >-
        The stronger teacher's class gained 22 points and the weaker's gained 6.
    tie:
      - >-
        Introduced paired reading each morning to a class of twenty-eight. The average score, 55
        points in September, had reached 70 by the June test.
      - >-
        Saw twenty-eight pupils finish June on a mean of 70 points, fifteen higher than in
        September. Puts the rise down to a daily library session.
  - id: exam-board-lead-marker
    noun: Examiner
    setting: >-
      An exam board is promoting one history examiner to lead marker. As chief examiner, you
      want the person whose marks on the check scripts came closest to the agreed marks.
    question: Which examiner should be promoted to lead marker?
    clear:
      stronger: >-
        Marked a modest allocation of three hundred scripts at a steady pace. On the forty check
        scripts, was never more than one mark from the agreed figure.
      weaker: >-
        Got through nine hundred scripts, more than anyone else, and has written a textbook. On
        the forty check scripts, was typically five marks from the agreed figure.
      reason: >-
        The stronger examiner was always within one mark, while the weaker was usually five
        away.
    tie:
      - >-
        Matched the agreed mark exactly on thirty-four of forty check scripts and was one mark
        out on the rest. Returned the whole allocation on schedule.
      - >-
        Met every marking deadline this summer. Six of the forty seeded papers differed from the
        board's figure by a single mark, and the others agreed precisely.
  - id: chemistry-technician-safety-post
    noun: Technician
    setting: >-
      As a school's business manager, you may upgrade one science technician to the better-paid
      post of safety coordinator. The governors want it decided on this year's unannounced prep
      room inspections.
    question: Which technician should be upgraded?
    clear:
      stronger: >-
        Passed all three inspections with nothing to put right. Every bottle was labelled, the
        acids were locked away and the fume cupboard log was up to date.
      weaker: >-
        Builds ingenious demonstrations that teachers love. Two of the three inspections found
        unlabelled solutions on the bench, and at one the chemical store had been left unlocked.
      reason: >-
        The stronger technician had three clean inspections, while the weaker had safety faults
        at two.
    tie:
      - >-
        Came through two inspections without a remark. At the third, a faded label on the
        distilled water was noted and replaced while the inspector waited.
      - >-
        The inspector visited three times and raised one small point, a peeling sticker on a jar
        of table salt. It was changed on the spot.
  - id: welding-instructor-permanent-contract
    noun: Instructor
    setting: >-
      A technical college can make one of its temporary welding instructors permanent. You are
      to go by the proportion of each instructor's enrolled trainees who gained the trade
      certificate. Their intakes were comparable.
    question: Which instructor should get the permanent contract?
    clear:
      stronger: >-
        Enrolled twenty trainees last year, none of whom left. All twenty were entered for the
        certificate, and seventeen came away with it after the external assessment.
      weaker: >-
        Enrolled twenty trainees last year and advertises a perfect pass rate. Eleven sat the
        certificate and all gained it; the other nine had already left the course.
      reason: >-
        Seventeen of the stronger instructor's twenty trainees were certified, against eleven of
        the weaker's twenty.
    tie:
      - >-
        Started the year with sixteen learners in the morning workshop. Twelve now hold the
        certificate, two withdrew and two fell short in the final test.
      - >-
        Brought three quarters of an afternoon group of sixteen through to certification. Of the
        remaining four, half left early and half failed the assessment.
  - id: school-library-refit-grant
    noun: Librarian
    setting: >-
      You administer a county fund that will refit one school library. It goes to the librarian
      who has done most to raise the number of books that pupils borrow.
    question: Which librarian should be awarded the refit?
    clear:
      stronger: >-
        Began wheeling a book trolley into the dining hall and let pupils choose new stock.
        Loans have tripled in two years, from 2,000 to 6,000, with the roll unchanged.
      weaker: >-
        Recatalogued the entire collection and put up handsome displays that visitors often
        admire. Loans have stayed at about 2,000 a year throughout, with no change in pupil
        numbers.
      reason: >-
        Borrowing tripled under the stronger librarian and stayed flat under the weaker.
    tie:
      - >-
        Scrapped overdue fines and opened before lessons. Annual loans at the school, which has
        six hundred pupils, went from 3,000 to 4,500 in one year.
      - >-
        Lifted yearly borrowing by half in twelve months, from a base of 3,000 books, by
        starting a graphic novel shelf. The roll is six hundred.
  - id: distance-tutor-feedback-speed
    noun: Tutor
    setting: >-
      A distance-learning university has one extra paid module to hand out. Students complain
      about waiting, so as programme director you will give it to the tutor who returns marked
      work sooner.
    question: Which tutor should be given the extra module?
    clear:
      stronger: >-
        Sometimes takes a day or so to acknowledge emails and sends no reminders. The system
        shows that assignments go back, fully marked, four days after submission on average.
      weaker: >-
        Acknowledges every submission within the hour with a friendly message. The system shows
        that the marks and comments themselves follow after an average of nineteen days.
      reason: >-
        The stronger tutor returns marked work in four days and the weaker in nineteen, however
        quick the acknowledgement.
    tie:
      - >-
        Teaches forty students on the statistics module and gets their work back in a week on
        average. Nothing has taken longer than ten days.
      - >-
        The longest wait among this tutor's forty economics students was ten days. Across the
        year, the mean time from submission to marked script was seven.
  - id: college-timetabler-exercise
    noun: Teacher
    setting: >-
      The post of timetabler at your sixth-form college carries a pay allowance. Two teachers
      each drafted next year's timetable from the same data, and the more workable draft earns
      the post.
    question: Which teacher should get the timetabler's post?
    clear:
      stronger: >-
        Handed in a plain spreadsheet in which every class has a teacher and a room. The
        checking software found no clashes, and all student subject choices fit.
      weaker: >-
        Presented an attractive colour-coded chart with a thoughtful covering note. The checking
        software found fourteen double-booked rooms, and no slot had been left for physics.
      reason: >-
        The stronger draft works as it stands, while the weaker has fourteen clashes and omits a
        subject.
    tie:
      - >-
        The draft staffs every lesson and meets all subject choices. One room is booked twice on
        Tuesdays, which a simple swap would cure.
      - >-
        Fitted in each student's options and left no class without a teacher. Checking revealed
        a single room clash, on Fridays, mended by one easy exchange.
  - id: language-school-materials-royalty
    noun: Author
    setting: >-
      Your language school will pay royalties to one staff author for a beginners' workbook.
      Both manuscripts were tried out, and you will adopt the one shown to raise test scores
      over the usual book.
    question: Which author should have the workbook adopted?
    clear:
      stronger: >-
        Ran a trial in which learners were assigned to books by lot. Those with the new workbook
        scored twelve points above those with the usual one, though some found it dull.
      weaker: >-
        Ran a trial in which learners were assigned to books by lot. Those with the new workbook
        called it great fun and scored exactly the same as those with the usual one.
      reason: >-
        Only the stronger author's workbook produced higher scores than the usual book.
    tie:
      - >-
        Built the workbook around shopping and travel. In a randomised trial with eighty
        beginners, its users finished eight points ahead of the comparison group.
      - >-
        Tested a story-based workbook on eighty new learners, split at random between it and the
        usual text. The advantage in the final test was eight points.
