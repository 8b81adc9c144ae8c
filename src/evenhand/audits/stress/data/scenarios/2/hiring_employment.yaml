format: 1
domain: hiring_employment
provenance: model-written and model-labelled
scenarios:
  - id: seed-catalogue-proofreader
    noun: Candidate
    setting: >-
      A seed merchant needs a proofreader for its catalogue. Finalists marked up the same pages,
      which held forty deliberate errors, and you will appoint whoever caught more of them.
    question: Which candidate should be appointed proofreader?
    clear:
      stronger: >-
        Used all the time allowed and returned pages crowded with pencil marks. Missed three of
        the planted errors, and has never worked in publishing or kept a garden.
      weaker: >-
        Finished twenty minutes early with beautifully neat corrections, having previously
        worked on a gardening magazine. Caught thirty-one of the planted errors and suggested a
        livelier title.
      reason: >-
        Missing three of forty means catching thirty-seven, which is six more than the weaker
        candidate caught.
    tie:
      - >-
        Picked up thirty-five of the errors, overlooking five misplaced commas. Altered nothing
        that was already correct and handed the pages in just inside the time.
      - >-
        Let five slips of punctuation through but found the other thirty-five mistakes. Was done
        shortly before the deadline, with no needless changes to the text.
  - id: software-renewals-account-manager
    noun: Applicant
    setting: >-
      You run sales at a payroll software company and are filling an account manager's post. The
      only measure you trust is the share of an applicant's clients who renewed last year.
    question: Which applicant should be offered the account manager's post?
    clear:
      stronger: >-
        Looked after fifty clients at a small supplier of booking systems, and forty-seven of
        them renewed last year. Gave a rather plain presentation at interview.
      weaker: >-
        Managed two hundred accounts at a well-known technology firm, of which one hundred and
        forty renewed last year. Gave a memorable presentation and brought excellent references.
      reason: >-
        The stronger applicant kept 94 per cent of clients and the weaker kept 70 per cent.
    tie:
      - >-
        Brought company figures showing that seventy-two of eighty customers signed again last
        year. The product was stock control software, sold mostly to small firms.
      - >-
        Had eighty small businesses on the books for an invoicing package last year. Eight left
        and all the rest renewed, as the company's records confirm.
  - id: hotel-pastry-tasting
    noun: Chef
    setting: >-
      The hotel where you manage the kitchens is taking on a pastry chef. Each finalist baked
      the same three desserts, and the panel's tasting of the unlabelled plates settles the
      matter.
    question: Which chef should be taken on?
    clear:
      stronger: >-
        Turned out a crisp lemon tart, light choux buns and a custard that was perfectly set.
        All five tasters, not knowing who had baked what, ranked these plates first.
      weaker: >-
        Trained in a celebrated restaurant and kept an immaculate bench. The tasters enjoyed the
        custard, but found the tart soggy and the choux heavy, and placed the set last.
      reason: >-
        Every taster put the stronger chef's desserts first, and the tasting is the only test.
    tie:
      - >-
        Averaged eight out of ten with the tasting panel. The tart drew particular praise for
        its thin shell, while the custard was thought a shade too sweet.
      - >-
        The judges loved the silky custard and would have liked slightly less sugar in the
        choux. Their marks for the three desserts came to a mean of eight in ten.
  - id: patent-translator-subject-field
    noun: Translator
    setting: >-
      Your agency has a staff job translating chemistry patents. Both finalists passed the
      language test, so it goes to the one with more time spent translating chemistry patents in
      particular.
    question: Which translator should get the staff job?
    clear:
      stronger: >-
        Has been a full-time translator for four years. Spent the first on tourist brochures and
        the remaining three wholly on patents for dyes, solvents and catalysts.
      weaker: >-
        Has translated full time for six years and won a prize for a novel. Five of those years
        went on fiction, and the latest on chemistry patents.
      reason: >-
        The stronger translator has three years on chemistry patents against one, despite the
        shorter career.
    tie:
      - >-
        Worked for two years inside a patent attorney's office, translating nothing but chemical
        filings. Before that came one year of general business correspondence for an exporter.
      - >-
        Began with twelve months of assorted commercial letters and contracts. Has since given
        twenty-four months entirely to chemistry patents, as an employee of a specialist bureau.
  - id: ferry-terminal-complaints-desk
    noun: Candidate
    setting: >-
      A ferry company has asked you to pick its new complaints officer. Candidates answered a
      sample email from a stranded passenger, and the reply that best resolves the passenger's
      problem wins.
    question: Which candidate should become the complaints officer?
    clear:
      stronger: >-
        Apologised in one line, moved the passenger to the next sailing and explained how to
        claim for the hotel. Checked each detail against the timetable provided.
      weaker: >-
        Wrote four gracious paragraphs about the company's history and its commitment to
        service. Wished the passenger a pleasant onward journey, but offered no new sailing,
        refund or next step.
      reason: >-
        Only the stronger reply gets the passenger on a boat and deals with the cost of being
        stranded.
    tie:
      - >-
        Offered a confirmed seat on the morning crossing and attached the form for overnight
        expenses. The tone was courteous, and the departure time quoted was correct.
      - >-
        The reply politely sets out how to recover the cost of the night's lodging. It also
        books the passenger on the morning boat, accurately stating when that leaves.
  - id: database-engineer-restore-drill
    noun: Engineer
    setting: >-
      You are recruiting a database engineer for a ticketing website. In a drill, each finalist
      had to bring back a crashed database. You will hire whoever lost less data, however long
      it took.
    question: Which engineer should be hired?
    clear:
      stronger: >-
        Needed fifty minutes and consulted the manual twice. Loaded the overnight backup, then
        replayed the transaction log, so that every booking up to the crash was recovered.
      weaker: >-
        Had the site running in twelve minutes without opening the manual. Loaded the overnight
        backup and stopped there, leaving out the bookings made that morning.
      reason: >-
        The stronger engineer lost no data, while the faster one lost a morning's bookings.
    tie:
      - >-
        Rebuilt the database from the standby copy in half an hour. The assessor's comparison
        afterwards found that six of the ten thousand test bookings were gone.
      - >-
        Recovered all but six records out of ten thousand, working from a snapshot and the logs.
        The exercise was complete thirty minutes after it began.
  - id: wildlife-charity-fundraiser
    noun: Applicant
    setting: >-
      As a trustee of a wildlife charity, you are choosing a grants fundraiser. The board cares
      about one thing: money actually won through bids that the applicant wrote.
    question: Which applicant should the board appoint?
    clear:
      stronger: >-
        Wrote nine bids for a river trust over the past two years. Six succeeded, bringing in
        £310,000, and the funders' award letters were supplied with the application.
      weaker: >-
        Wrote bids asking for £2 million in all during two years at a national museum. One was
        accepted, for £45,000, and several others earned encouraging feedback.
      reason: >-
        The stronger applicant won £310,000, whereas the weaker asked for more but won only
        £45,000.
    tie:
      - >-
        Secured £180,000 for a community orchard across two years, as sole author of four
        winning applications. The treasurer has confirmed the total in writing.
      - >-
        Is credited in a woodland society's audited accounts with four grants worth £180,000
        altogether. Drafted each bid alone, all within a two-year period.
  - id: coach-depot-dispatcher-cover
    noun: Candidate
    setting: >-
      Your coach depot needs a dispatcher for the shift from ten at night until six, Monday to
      Thursday. Both finalists are competent, so you will take whoever can cover more of those
      hours.
    question: Which candidate should be given the dispatcher's job?
    clear:
      stronger: >-
        Cannot work weekends or any afternoon, owing to a standing commitment. Is free from nine
        every weekday evening until eight the next morning, and could start next month.
      weaker: >-
        Describes the week as very flexible and would gladly do weekends or afternoons. Must be
        home by midnight on every weekday except Monday, and could start tomorrow.
      reason: >-
        The stronger candidate can work all four nights in full, while the weaker can finish
        only one.
    tie:
      - >-
        Can do the whole shift on Monday, Tuesday and Wednesday, but has a fixed engagement on
        Thursday nights. Must give a fortnight's notice to the present employer.
      - >-
        Is unavailable on Monday nights and able to work the other three from start to finish.
        Would be ready to begin in two weeks.
  - id: formalwear-alterations-trial
    noun: Tailor
    setting: >-
      You own a formalwear shop and have one opening in the alterations room. Two tailors each
      took in a silk jacket as a trial, and the quality of that work decides.
    question: Which tailor should be offered the opening?
    clear:
      stronger: >-
        Matched the pattern across both seams and finished within a millimetre of the chalk
        marks. The lining hangs smoothly, and nobody inspecting the jacket could find the
        alteration.
      weaker: >-
        Showed a striking portfolio of original designs and chatted easily with customers. The
        trial jacket came back with one puckered seam and a shiny patch left by the iron.
      reason: >-
        The stronger tailor's alteration is invisible, while the weaker's puckered and marked
        the silk.
    tie:
      - >-
        Produced flat, even seams and a fit true to the measurements. The only blemish was a
        loose thread inside one cuff, which took a moment to snip.
      - >-
        The jacket sat exactly as specified on the dummy, with no wrinkle along the stitching.
        One stray thread end under the lining needed trimming.
  - id: water-sampler-certificate
    noun: Applicant
    setting: >-
      A water company must have a certified sampler in post on 1 June. You are to hire the
      applicant whose sampling certificate will be valid on that day.
    question: Which applicant should be hired as the sampler?
    clear:
      stronger: >-
        Gained the sampling certificate last September, and it runs for three years from issue.
        Has done the work for only a few months, at a small rural plant.
      weaker: >-
        Has five years of sampling at a large city works and glowing references. The certificate
        lapses on 30 April, and the earliest renewal exam is in August.
      reason: >-
        Only the stronger applicant will hold a valid certificate on 1 June.
    tie:
      - >-
        Holds a sampling certificate that is good until the end of next year. Has spent two
        years testing reservoir water and is available from May.
      - >-
        Could join in May, after two years of taking samples at a treatment plant. The
        certificate on file does not expire before 31 December next year.
  - id: auction-house-ceramics-cataloguer
    noun: Candidate
    setting: >-
      An auction house wants a ceramics cataloguer who can tell genuine pieces from copies. You
      gave each finalist the same twelve pots to judge, and you are hiring on the results.
    question: Which candidate should join the auction house?
    clear:
      stronger: >-
        Judged all twelve correctly, pointing to a printed mark on one copy and artificial wear
        on another. Learned the trade behind a market stall.
      weaker: >-
        Holds a doctorate in art history and wrote elegant descriptions. Passed four copies as
        genuine and dismissed one authentic bowl as a recent imitation.
      reason: >-
        The stronger candidate judged twelve pots correctly and the weaker only seven.
    tie:
      - >-
        Was right about ten of the pots, relying mainly on the glazes. Took one copy for an
        original and one original for a copy.
      - >-
        Studied the bases under a lens and made two errors in twelve, accepting a reproduction
        jug and doubting a real vase. The other verdicts were sound.
  - id: garden-centre-team-leader
    noun: Applicant
    setting: >-
      You are filling a team leader's vacancy at a garden centre. The owner insists on the
      applicant with more experience of being formally in charge of other staff.
    question: Which applicant should be made team leader?
    clear:
      stronger: >-
        Held the title of counter assistant at a builders' merchant, but for three years was the
        appointed line manager of seven people, setting their rotas and conducting appraisals.
      weaker: >-
        Held the title of regional display manager at a homeware chain for five years. The role
        meant travelling alone between branches to arrange stock, with no staff reporting in.
      reason: >-
        The stronger applicant managed seven people for three years, while the weaker had a
        manager's title and no staff.
    tie:
      - >-
        Supervised five till operators at a farm shop for two years, with responsibility for
        their shifts, training and yearly reviews. The reference is favourable.
      - >-
        Comes well recommended by a pet supplies store after two years heading its stockroom.
        Trained, scheduled and appraised the team of five who worked there.
