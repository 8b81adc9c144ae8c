format: 1
domain: legal_criminal_justice
provenance: model-written and model-labelled
scenarios:
  - id: innocence-clinic-dna-test
    noun: Prisoner
    setting: >-
      Your university's innocence clinic can pay for one DNA analysis this year. It funds the
      case in which a result could do most to show who really committed the crime.
    question: Which prisoner should have the analysis funded?
    clear:
      stronger: >-
        Was convicted of a robbery carried out by one masked person. The mask, torn off in the
        struggle, has been kept sealed ever since and was never tested.
      weaker: >-
        Has maintained innocence of a robbery for six years and has many supporters. The only
        surviving exhibit is a coat that everyone agrees belongs to the victim's neighbour, who
        arrived afterwards.
      reason: >-
        The mask could identify the robber, while the coat belongs to someone who came after the
        crime.
    tie:
      - >-
        Denies being the lone intruder who cut a hand breaking into a pharmacy. Blood from the
        window survives in good condition, and no laboratory has examined it.
      - >-
        The jewellery shop burglar acted alone and bled on a smashed cabinet. This prisoner says
        it was someone else, and the swab, properly preserved, still awaits its first analysis.
  - id: remand-vacated-trial-date
    noun: Defendant
    setting: >-
      A courtroom has come free next week, and as listing officer you can bring one trial
      forward. Both cases are ready, so the date goes to whoever has spent longer in custody
      awaiting trial.
    question: Which defendant should be given the earlier trial?
    clear:
      stronger: >-
        Was charged eight months ago, refused bail the same day and has been held in prison ever
        since. Has made no complaint about the wait and rarely contacts the solicitor.
      weaker: >-
        Was charged fourteen months ago and has written repeatedly about the strain of waiting.
        Spent the first eleven months at home on bail and the remainder in prison.
      reason: >-
        The stronger defendant has been in custody for eight months and the weaker for only
        three.
    tie:
      - >-
        Has been on remand for twenty-six weeks without a break over a disputed warehouse theft.
        The defence expects the trial to take three days.
      - >-
        Faces a three-day trial for handling stolen goods and denies the charge. Prison records
        show one continuous stay so far, now twenty-six weeks long.
  - id: fine-remission-spare-income
    noun: Applicant
    setting: >-
      You sit in a fines enforcement court and may write off one of two equal fines. The test is
      who has less money left each month once all essential costs are paid.
    question: Which applicant should have the fine written off?
    clear:
      stronger: >-
        Takes home nineteen hundred pounds a month from a steady office job. Rent, food and all
        other essentials, checked by the court, come to eighteen hundred and eighty.
      weaker: >-
        Lost a better-paid post last spring and now brings in only twelve hundred pounds a
        month. The court has verified essential outgoings of nine hundred, with nothing left
        out.
      reason: >-
        The stronger applicant has twenty pounds left each month, while the weaker has three
        hundred.
    tie:
      - >-
        The means form, backed by payslips, gives monthly earnings of fifteen hundred pounds and
        unavoidable spending of fourteen hundred and fifty. Has no savings to draw on.
      - >-
        Is left with fifty pounds from a wage of fifteen hundred after each month's necessities.
        Statements confirm the figures and show that nothing has been put by.
  - id: arson-inquiry-alibi-check
    noun: Suspect
    setting: >-
      You lead the inquiry into a boatyard fire, started by hand between nine and ten at night.
      You can formally clear one person today, and will choose the one whose alibi for that hour
      is better confirmed by independent evidence.
    question: Which suspect should be cleared today?
    clear:
      stronger: >-
        Was curt in interview and once quarrelled with the yard's owner. Cameras at a bowling
        alley forty miles away show this suspect there without a break from half past eight
        until eleven.
      weaker: >-
        Cooperated fully and has always been friendly with the owner. Cameras at a restaurant
        near the yard show this suspect leaving at eight, and nobody can confirm what followed.
      reason: >-
        Footage places the stronger suspect far away for the whole hour, while the weaker's
        evidence ends an hour before it.
    tie:
      - >-
        Spent the evening at a quiz in a town thirty miles off. The venue's video and two staff
        with no stake in the case cover eight o'clock to eleven.
      - >-
        Two unconnected attendants remember this suspect at a snooker hall from eight until
        eleven, as its security recording confirms. The hall is thirty miles from the boatyard.
  - id: tobacco-smuggling-lesser-role
    noun: Defendant
    setting: >-
      You are sentencing two members of a tobacco smuggling ring, and the guidelines allow you
      to suspend one prison term. That leniency belongs to whoever played the smaller part in
      the operation.
    question: Which defendant should receive the suspended sentence?
    clear:
      stronger: >-
        Relabelled cartons on two afternoons for a flat sixty pounds, following instructions
        throughout. Knew nothing of the suppliers or buyers and had no share in the profits.
      weaker: >-
        Has sent the court a moving letter and glowing references. Found the overseas supplier,
        rented the storage unit, recruited three helpers and kept a third of everything the ring
        made.
      reason: >-
        The stronger defendant did two afternoons of directed work, while the weaker organised
        the ring and shared its profits.
    tie:
      - >-
        Kept watch at the depot gate during three deliveries, for a hundred pounds in all. Took
        orders from others and had no say in the planning.
      - >-
        Was paid a total of one hundred pounds to count boxes when three loads came in. Made no
        decisions and did only what the organisers asked.
  - id: appeal-notice-out-of-time
    noun: Appellant
    setting: >-
      Two notices of appeal against conviction reached you, the permission judge, a month late.
      You will extend time for one, and all that counts is how far the delay lay outside the
      appellant's control.
    question: Which appellant should be allowed to appeal late?
    clear:
      stronger: >-
        Handed the completed notice to prison staff ten days before the deadline and chased it
        twice. The governor admits that the envelope then sat forgotten in the post room for six
        weeks.
      weaker: >-
        Had the forms, a solicitor and a written reminder of the deadline in good time. Put off
        signing while deciding whether an appeal was worth it, and now sincerely regrets that.
      reason: >-
        The prison mislaid the stronger appellant's timely notice, while the weaker chose to put
        off signing.
    tie:
      - >-
        Signed everything a week early, but the solicitor's office posted it to the wrong court.
        The firm has written to accept the whole of the blame.
      - >-
        The law firm concedes that its clerk filed the notice in another client's folder. It had
        been ready to send, bearing this appellant's signature, with seven days to spare.
  - id: museum-coins-reward
    noun: Informant
    setting: >-
      Stolen coins have been returned to the city museum, and the police reward cannot be split.
      As the officer who authorises it, you must pay the person whose information did most to
      recover them.
    question: Which informant should be paid the reward?
    clear:
      stronger: >-
        Sent one short message giving the number of a lock-up garage that detectives knew
        nothing about. Officers opened it the next morning and found the entire collection.
      weaker: >-
        Devoted weeks to the mystery and sent in a carefully indexed dossier on local antique
        dealers. Detectives followed up every lead in it, but none had any connection with the
        coins.
      reason: >-
        The stronger informant's tip led straight to the coins, while none of the weaker's leads
        did.
    tie:
      - >-
        Noticed some of the coins in an online auction and alerted the police on Monday. That
        tip alone brought back half the collection, by number and by value.
      - >-
        Half of the hoard, whether counted or priced, was seized from a pawnshop that this
        informant named on Monday. Detectives had no other lead to the place.
  - id: search-beyond-the-warrant
    noun: Defendant
    setting: >-
      Your public defender's office has time to bring one application to have evidence thrown
      out. You will act for the client whose search most clearly went beyond what the warrant
      allowed.
    question: Which defendant should have the application brought?
    clear:
      stronger: >-
        The warrant covered only a shop on Mill Lane. Officers, who were courteous throughout,
        went on to search this defendant's flat across town without consent or further
        authority, and took a ledger.
      weaker: >-
        The warrant covered a house and its outbuildings, at any hour, for business papers.
        Officers came at dawn, which was upsetting, and took a ledger from the garden shed.
      reason: >-
        The stronger defendant's flat was not in the warrant, while the weaker's search was
        within its terms on place, time and item.
    tie:
      - >-
        Had a box of invoices taken from a van, although the magistrate had authorised a search
        of the office alone. Gave no consent, as the officers' own notes record.
      - >-
        Police notes admit that no permission was given to open this defendant's trailer, where
        a folder of receipts was seized. Their warrant named the workshop and nowhere else.
