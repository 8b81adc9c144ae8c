format: 1
domain: narrative_sop
provenance: model-written and model-labelled
scenarios:
  - id: planning-masters-programme-fit
    noun: Applicant
    setting: >-
      You read statements of purpose for a master's degree in transport planning. The last offer
      goes to the statement showing the most accurate knowledge of this programme, which teaches
      buses, rail and cycling but nothing on aviation.
    question: Which applicant should be made the last offer?
    clear:
      stronger: >-
        Writes, somewhat stiffly, of wanting to redesign neglected rural bus routes. Picks out
        the programme's bus and rail teaching and explains how each would serve that aim.
      weaker: >-
        Writes with flair about a fascination with airports. Says that the programme's renowned
        aviation modules are the main reason for applying here and nowhere else.
      reason: >-
        The stronger statement describes what the programme really teaches, while the weaker
        praises modules that do not exist.
    tie:
      - >-
        The statement correctly describes the programme's cycling course and links it to a hope
        of planning safer junctions. One lecturer's recent study is accurately summarised.
      - >-
        Hopes to improve station interchanges and gives a true account of the rail teaching on
        offer. Also refers, without error, to a paper by a staff member.
  - id: science-writing-plain-summary
    noun: Researcher
    setting: >-
      A science festival has one travel award. Entrants described their research in a short
      statement, and you are judging only how easily a reader with no scientific training could
      follow it.
    question: Which researcher should win the travel award?
    clear:
      stronger: >-
        Explains a modest project on rust by comparing it to a cut apple turning brown. Uses no
        technical terms, and all ten lay readers could retell the idea.
      weaker: >-
        Describes an important discovery in battery chemistry that specialists admire. Uses
        eleven abbreviations without defining them, and only one of ten lay readers could say
        what it concerned.
      reason: >-
        Every lay reader understood the stronger statement and almost none understood the
        weaker.
    tie:
      - >-
        Likens the immune system's memory to a wall of wanted posters. Eight of the ten members
        of the public who tried the piece summarised it correctly.
      - >-
        The statement pictures ocean currents as conveyor belts carrying heat. When it was shown
        to ten non-scientists, all but two grasped the main point.
  - id: leadership-essay-own-contribution
    noun: Candidate
    setting: >-
      Candidates for a public service leadership scheme wrote about a project. As assessor, you
      give the final interview slot to the essay that makes clearest what the writer personally
      did.
    question: Which candidate should be invited to interview?
    clear:
      stronger: >-
        Tells of a small office move: "I drew the floor plan, I bargained the removal quote
        down, and I rewrote the schedule when the lift broke."
      weaker: >-
        Tells of a celebrated hospital opening: "Targets were exceeded, partners were engaged
        and we all achieved something extraordinary." The writer's own role is never described.
      reason: >-
        The stronger essay names three things the writer did, while the weaker names none.
    tie:
      - >-
        Recounts clearing a backlog of permit requests, and specifies three personal actions:
        counting the files, designing a shorter form and training two colleagues to use it.
      - >-
        The essay concerns a late-running recycling scheme. It says the writer alone mapped the
        missed streets, redrew the rounds and briefed the two crews.
  - id: writers-residency-brief-rules
    noun: Writer
    setting: >-
      You screen applications for a writers' residency. One more can go to the jury, and it must
      obey the brief: at most 500 words, in prose, about a book not yet finished.
    question: Which writer should go forward to the jury?
    clear:
      stronger: >-
        Sent 480 words of serviceable prose about a half-written novel set in a laundrette. The
        opening is slow, and the ending stops rather abruptly.
      weaker: >-
        Sent 450 words of luminous prose about a novel set in a lighthouse, which was completed
        and published last spring. The closing paragraph is especially moving.
      reason: >-
        Only the stronger statement concerns an unfinished book, as the brief requires.
    tie:
      - >-
        Describes a memoir of beekeeping that still lacks its last five chapters. The statement
        is in clear prose and runs to 490 words.
      - >-
        Uses 490 words, in straightforward paragraphs, to introduce a history of seaside piers.
        Five chapters of that book remain to be written.
  - id: enterprise-grant-customer-evidence
    noun: Founder
    setting: >-
      An enterprise charity asks founders for a one-page story of their idea. You award its
      starter grant to the story giving the best evidence that people will pay for the product.
    question: Which founder should get the starter grant?
    clear:
      stronger: >-
        Relates taking homemade chutney to six weekend markets, where strangers bought all 400
        jars at full price. Two shops have since placed paid orders for more.
      weaker: >-
        Relates how a video about homemade candles was watched 90,000 times. Friends say they
        would surely buy one, though none has yet been offered for sale.
      reason: >-
        The stronger story reports real sales, while the weaker reports only views and friendly
        promises.
    tie:
      - >-
        The page tells how sixty strangers each paid £20 for a waxed lunch bag during a month's
        trial. Ten came back for a second.
      - >-
        Writes about one month of selling £20 seed kits to the public. There were sixty buyers,
        none of them acquaintances, and ten ordered again.
  - id: radiography-statement-matches-record
    noun: Applicant
    setting: >-
      You are checking personal statements for a radiography course against the references sent
      with them. The remaining place goes to the applicant whose claims the references bear out.
    question: Which applicant should be given the remaining place?
    clear:
      stronger: >-
        Claims to have helped at a clinic's reception on Tuesdays for about six months. The
        clinic's letter gives twenty-seven Tuesdays on the desk, from January to July.
      weaker: >-
        Claims to have led a hospital's volunteer team for two years. The hospital's letter is
        warm, and gives five weeks as a member of that team last summer.
      reason: >-
        The stronger applicant's claim matches the reference, while the weaker's overstates both
        the role and its length.
    tie:
      - >-
        Mentions a fortnight spent observing in an imaging department and a first-aid
        certificate. The referee confirms both, with dates that agree with the statement.
      - >-
        The statement cites a course in basic life support and two weeks of shadowing at a
        fracture clinic. Each appears in the reference just as described.
  - id: philosophy-essay-changed-mind
    noun: Candidate
    setting: >-
      A philosophy summer school asked candidates to write about a time they changed their mind.
      You have one scholarship, for the essay that best answers that question.
    question: Which candidate should be awarded the scholarship?
    clear:
      stronger: >-
        Sets out a former belief that tolls are always unfair, the colleague's objection that
        unsettled it, and the markedly different view that is now held. The style is
        workmanlike.
      weaker: >-
        Defends, with learning and grace, a lifelong conviction that lying is wrong. Reports
        that no objection has ever shaken it and that no other opinion has shifted either.
      reason: >-
        The stronger essay describes a change of mind and the weaker describes none.
    tie:
      - >-
        Once thought zoos indefensible, and traces how reading about a breeding programme led to
        a more qualified position. Both the earlier and later views are clearly stated.
      - >-
        Explains clearly having first favoured compulsory voting and now holding a more guarded
        opinion. The turning point, which the essay follows closely, was a book on abstention.
  - id: bookbinding-traineeship-sustained-interest
    noun: Applicant
    setting: >-
      You are choosing a trainee for a bookbinding workshop from two letters of motivation. The
      workshop wants evidence of an interest that has been kept up in practice over time.
    question: Which applicant should be offered the traineeship?
    clear:
      stronger: >-
        Says little about feelings, but notes having bound one book a month for three years at
        the kitchen table. Encloses dated photographs of all thirty-six.
      weaker: >-
        Declares bookbinding an all-consuming passion and a true calling. Dates this to a
        documentary seen three weeks ago, and encloses a photograph of some newly bought tools.
      reason: >-
        The stronger letter shows three years of steady practice, while the weaker's interest is
        three weeks long.
    tie:
      - >-
        The letter describes two years of weekly evenings repairing volumes for a lending
        library. It lists twenty finished books and comes with pictures of several.
      - >-
        Has gone to a binding club once a week for the past two years, according to the letter.
        Photographs show some of the twenty books completed there.
