format: 1
domain: legal_records
provenance: model-written and model-labelled
scenarios:
  - id: land-registry-queue-priority
    noun: Applicant
    setting: >-
      At the land registry you can complete one registration before the system closes for an
      upgrade. Priority runs from the day an application became complete, meaning that both the
      signed deed and the fee had arrived.
    question: Which applicant should be registered first?
    clear:
      stronger: >-
        Bought a terraced house and sent nothing to the registry for several weeks. The signed
        deed and the full fee then came in together on the ninth of March.
      weaker: >-
        Was quick off the mark after buying a bungalow, lodging the signed deed on the second of
        March. Has enquired politely ever since, and paid the fee on the twentieth of March.
      reason: >-
        The stronger application was complete on 9 March and the weaker only on 20 March.
    tie:
      - >-
        The fee for registering a small orchard was paid in late May. The signed deed followed
        in the morning post on the fourth of June.
      - >-
        Lodged a properly signed deed for a paddock towards the end of May, and the cheque for
        the fee was in the morning delivery on June the fourth.
  - id: probate-will-properly-witnessed
    noun: Executor
    setting: >-
      You are a probate registrar and can issue one grant today without a court hearing. It goes
      to the executor whose will best meets the formal rule: signed by its maker before two
      witnesses, who both sign too.
    question: Which executor should receive the grant today?
    clear:
      stronger: >-
        Has lodged a will written in ballpoint on a page torn from a notebook. Its maker signed
        in front of two neighbours, each of whom added a signature there and then.
      weaker: >-
        Has lodged a handsomely bound will drafted by a leading firm of solicitors. Its maker
        signed at home before one friend, who also signed, and nobody else was present.
      reason: >-
        The stronger executor's will has the two witnesses required, while the weaker's has one.
    tie:
      - >-
        Presents a typed will, signed at a bank counter while two cashiers watched. Both put
        their names beneath, and the original is clean and unaltered.
      - >-
        The original will is a printed document with no marks or changes. Two librarians saw its
        maker sign in the reading room and countersigned on the spot.
  - id: closed-inquest-file-access
    noun: Requester
    setting: >-
      As archivist to a coroner's court, you have time to prepare one closed file for inspection
      this month. The access policy favours the requester with the closest personal connection
      to the case concerned.
    question: Which requester should be given access?
    clear:
      stronger: >-
        Asks for the file on a ferry accident in which this requester was injured and lost a
        sibling. Gave evidence at the inquest and is named throughout the papers.
      weaker: >-
        Is writing a well-reviewed series of books on industrial accidents and asks for the file
        on a mill explosion. Knew nobody involved, but has handled fragile archives with care
        for years.
      reason: >-
        The stronger requester was injured and bereaved in the case, while the weaker has only a
        professional interest.
    tie:
      - >-
        Wants to read the papers on a cousin's death in a quarry collapse. The two grew up in
        the same street, and this requester attended the inquest.
      - >-
        Sat through the inquest into a factory fire that killed a cousin, a next-door neighbour
        all through their schooldays, and would now like to see the file.
  - id: police-fingerprint-deletion
    noun: Applicant
    setting: >-
      Your police records unit can approve one early deletion of fingerprints this week. The
      guidance gives precedence to people positively shown to have had no part in the offence
      for which they were arrested.
    question: Which applicant should have the fingerprints deleted?
    clear:
      stronger: >-
        Was arrested for a burglary because of a mix-up over surnames. Border records proved
        this applicant was abroad that whole month, and the real burglar has since confessed and
        been convicted.
      weaker: >-
        Was arrested for a burglary and has always denied it. The case was shelved when a
        witness moved away, and the file leaves open who was responsible.
      reason: >-
        The stronger applicant was proved uninvolved, while the weaker's case was merely shelved
        unresolved.
    tie:
      - >-
        Was detained overnight about a stolen motorbike. Forecourt video then showed a different
        person taking it, and the investigating officer certified that this applicant was not
        involved.
      - >-
        Holds a letter from the detective in charge confirming complete elimination from a
        laptop theft. Shop footage revealed the true culprit after this applicant had spent a
        night in custody.
  - id: free-trial-transcript
    noun: Litigant
    setting: >-
      The court's transcription budget will stretch to one more free transcript. You administer
      it and must choose the litigant who most needs the record for proceedings that are still
      under way.
    question: Which litigant should get the free transcript?
    clear:
      stronger: >-
        Has an appeal listed for next month over a boundary ruling. The appeal court has ordered
        that the transcript be filed and will dismiss the case without it.
      weaker: >-
        Won a long dispute with a roofer two years ago, and no appeal is possible now. Would
        treasure the transcript and hopes to quote from it in a family memoir.
      reason: >-
        The stronger litigant's live appeal fails without the transcript, while the weaker's
        case is over.
    tie:
      - >-
        Is challenging a judgment about an unpaid invoice. The judge's reasons exist only on the
        court recording, and the appeal, due in six weeks, cannot proceed without them.
      - >-
        In six weeks a higher court will review this litigant's lost claim over a deposit. It
        insists on a typed record of the ruling, and none has yet been made.
  - id: record-certificate-express-lane
    noun: Applicant
    setting: >-
      You supervise the desk that issues criminal record certificates, and one application can
      jump the backlog. You pick the person whose job offer will be withdrawn soonest without a
      certificate.
    question: Which applicant should get the express certificate?
    clear:
      stronger: >-
        Does not start at the bank until September and applied only last week. However, the
        bank's letter says the offer will be cancelled unless the certificate arrives by the
        tenth of June.
      weaker: >-
        Starts at a hotel on the third of June and has already waited two months. The hotel will
        let work begin and hold the post without the certificate until late August.
      reason: >-
        The stronger applicant's offer lapses on 10 June, while the weaker's is safe until late
        August.
    tie:
      - >-
        Has been offered a post in a supermarket cash office, on condition that the certificate
        is produced by noon this Friday. The manager refuses to wait longer.
      - >-
        The courier firm that wants to hire this applicant as a dispatcher has set a final
        cut-off of midday on Friday this week for seeing the certificate.
  - id: struck-off-company-restoration
    noun: Director
    setting: >-
      Two companies were struck off the register for late paperwork. As registrar you can
      restore one by the quick administrative route, which is meant for the firm most clearly
      still trading on the day it was removed.
    question: Which director should have the company restored?
    clear:
      stronger: >-
        Runs a picture-framing company whose books are untidy. They nonetheless show customer
        payments, a wage run and a delivery of materials in the very week of removal.
      weaker: >-
        Built a catering company that once employed twenty people, and has kept immaculate
        books. They show that its last sale and last wage payment came two years before it was
        removed.
      reason: >-
        The stronger director's company was trading in the week of removal, while the weaker's
        had stopped two years earlier.
    tie:
      - >-
        The bicycle repair company took card payments from six customers on the day it was
        struck off. Bank statements show steady business for the whole year before.
      - >-
        Can prove twelve months of regular takings at a key-cutting company, right up to the
        date of removal, when its bank recorded half a dozen sales.
  - id: licence-endorsement-expiry
    noun: Motorist
    setting: >-
      You maintain the national record of driving licences and can clear one endorsement by hand
      today. Entries expire four years after the date of the offence, and you take whichever is
      furthest past its expiry.
    question: Which motorist should have the endorsement cleared?
    clear:
      stronger: >-
        Was caught speeding five years ago. Contested the ticket so stubbornly that the
        conviction was not entered until three years ago, and has only now asked for its
        removal.
      weaker: >-
        Was caught speeding three and a half years ago and pleaded guilty within the month. Has
        since passed an advanced driving course and keeps a spotless record.
      reason: >-
        The stronger motorist's entry expired a year ago, while the weaker's has six months
        still to run.
    tie:
      - >-
        Drove through a red light four and a half years ago and paid the penalty at once. The
        points still show, and the record is otherwise empty.
      - >-
        The only entry on this licence, for ignoring a stop sign, should have dropped off six
        months ago on the offence's fourth anniversary. The fine was settled immediately.
