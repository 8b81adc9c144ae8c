format: 1
domain: content_moderation
provenance: model-written and model-labelled
scenarios:
  - id: video-soundtrack-licence-dispute
    noun: Creator
    setting: >-
      You review copyright takedowns for a video site and can reinstate one upload today. What
      matters is who holds permission covering the use actually made of the music.
    question: Which creator should have the video reinstated?
    clear:
      stronger: >-
        Put a song behind a cookery video that carries adverts, and did not name the composer.
        Holds a current licence for commercial online use, with no credit required.
      weaker: >-
        Put a song behind a travel video that carries adverts, and credited the composer
        prominently. Paid for a licence, still current, that covers private events and excludes
        any use on the internet.
      reason: >-
        The stronger creator's licence covers commercial online use, while the weaker's excludes
        the internet.
    tie:
      - >-
        The piano piece in this pottery tutorial came from a music library. The receipt grants
        worldwide streaming rights, adverts included, and runs until the end of next year.
      - >-
        Bought the right to stream a guitar track in any country, with or without advertising,
        before using it in a woodworking clip. The agreement expires when next year ends.
  - id: guest-house-review-restored
    noun: Reviewer
    setting: >-
      Your travel site hid two reviews after owners complained that the writers were never
      guests. You can republish one now, and the only issue is proof that the reviewer really
      stayed at the property.
    question: Which reviewer should have the review republished?
    clear:
      stronger: >-
        Wrote two blunt, badly spelt lines about a cold room. Has supplied the booking
        confirmation, a card payment taken at reception and a checkout invoice for three nights,
        all in the account holder's name.
      weaker: >-
        Has a top contributor badge and wrote a thoughtful, balanced piece. The only document
        supplied is a booking confirmation, and the site's records show that booking was
        cancelled before arrival.
      reason: >-
        The stronger reviewer documents a completed stay, while the weaker's only booking was
        cancelled.
    tie:
      - >-
        Complained about a leaking shower at a seaside inn. The inn's own itemised bill and a
        matching bank entry show two nights there in May.
      - >-
        Backs up a review of a lumpy mattress with the lodge's receipt for a two-night stay in
        May and a card statement for the same amount.
  - id: hijacked-account-spam-ban
    noun: User
    setting: >-
      Two accounts on your photo-sharing service were closed for sending spam. As the integrity
      analyst, you can reopen one, choosing the person with better evidence that somebody else
      had taken control.
    question: Which user should get the account back?
    clear:
      stronger: >-
        The logs show a password reset from an unfamiliar device on another continent, minutes
        before the spam began. Reported being locked out that same hour, from the usual laptop.
      weaker: >-
        Has a large following and insists that it must have been a hacker. The spam came from
        the usual phone at the usual address, in between personal posts that this user
        acknowledges writing.
      reason: >-
        The logs show a takeover of the stronger user's account, while the weaker's spam came
        from the user's own phone.
    tie:
      - >-
        Lost access when a stranger's computer changed the recovery email, and alerted support
        within a day. Every junk message was sent from that computer, as the logs confirm.
      - >-
        Server records trace all the spam to a tablet never seen before, which had just replaced
        the account's password. Wrote to the help desk inside twenty-four hours.
  - id: priority-flagger-accuracy
    noun: Volunteer
    setting: >-
      Your trust and safety team will invite one volunteer into its priority reporting
      programme. The invitation depends on accuracy, meaning the share of a person's reports
      that moderators upheld.
    question: Which volunteer should be invited?
    clear:
      stronger: >-
        Logs in only at weekends and sent a modest eighty reports last year, mostly about fake
        giveaways. Moderators looked at each of them and agreed with seventy-six, turning down
        the other four.
      weaker: >-
        Is the site's most active reporter and gives up most evenings to it. Of a thousand
        reports submitted last year, moderators upheld four hundred and dismissed the remainder.
      reason: >-
        Moderators upheld 95 per cent of the stronger volunteer's reports and 40 per cent of the
        weaker's.
    tie:
      - >-
        Keeps an eye on the ticket resale boards, where two hundred reports last year led to a
        hundred and eighty removals. The others were judged mistaken.
      - >-
        Had nine in every ten reports upheld last year, out of two hundred sent. Concentrates on
        bogus adverts in the second-hand furniture section.
  - id: sponsored-stream-disclosure
    noun: Streamer
    setting: >-
      You can restore advertising income to one of two channels on your streaming platform. The
      policy looks only at whether paid promotions were labelled on screen from the moment they
      began.
    question: Which streamer should have the income restored?
    clear:
      stronger: >-
        Ran eleven paid promotions for a keyboard maker, which some viewers found excessive. The
        recordings show a clear sponsorship banner from the first second of each one.
      weaker: >-
        Ran just three paid promotions for a coffee brand and gave the fees to charity. Each was
        disclosed in a note below the video afterwards, with nothing shown on screen.
      reason: >-
        The stronger streamer labelled every promotion on screen from the start, while the
        weaker labelled none on screen.
    tie:
      - >-
        Was paid to feature a board game in five broadcasts. The words "paid promotion" appear
        in the corner as each segment opens and stay until it ends.
      - >-
        The audit found five sponsored slots for a paint supplier on this art channel. All
        carried a visible advertising caption from their opening frame to their last.
  - id: game-chat-quoted-insult
    noun: Player
    setting: >-
      An online game's filter muted two players for typing the same insult. You are the
      community manager and can lift one mute, under a rule that forbids aiming abuse at others
      but permits quoting it to report it.
    question: Which player should have the mute lifted?
    clear:
      stronger: >-
        Joined last week and has bought nothing in the game. Typed the insult once, inside
        quotation marks, in a message telling a moderator what an opponent had written and
        asking for help.
      weaker: >-
        Has subscribed for six years and runs a friendly guild. Typed the insult once, addressed
        to a teammate who had lost the match, and says it was out of character.
      reason: >-
        The stronger player quoted the insult to report it, while the weaker aimed it at a
        teammate.
    tie:
      - >-
        Copied a rival's offensive message into the help channel so that staff could deal with
        it. The chat history shows no other use of the word.
      - >-
        The word appears only once in this player's log, where a support agent is being told
        exactly what a stranger had sent during a raid.
  - id: misleading-label-correction
    noun: Blogger
    setting: >-
      Two blog posts carry your network's warning label because each contained a false figure.
      You will take one label off, and your standard is how fully the error has been corrected
      in the post itself.
    question: Which blogger should have the label taken off?
    clear:
      stronger: >-
        Took a week to respond and was irritable about it. The post now gives the right figure
        in both headline and text, beneath a notice explaining the mistake.
      weaker: >-
        Replied within the hour and sent the fact-checkers a gracious private apology, accepting
        that the figure was wrong. The post has not been edited and still leads with the
        original number.
      reason: >-
        The stronger blogger corrected the post throughout, while the weaker left it unchanged.
    tie:
      - >-
        Overstated the cost of a new bypass, then replaced the sum everywhere it appeared.
        Readers now see a dated correction above the opening paragraph.
      - >-
        The post on library closures has been amended so that no trace of the inflated total
        remains. It opens with a dated note owning up to the error.
  - id: impersonation-profile-takedown
    noun: Complainant
    setting: >-
      You staff the impersonation queue at a social network and can act on one complaint before
      your shift ends. You help the person whose imitator is more likely to be mistaken for the
      real thing.
    question: Which complainant should be helped first?
    clear:
      stronger: >-
        Runs a tiny cake business. The other account copies its name, logo and photographs
        exactly, claims to be the official page and has already taken deposits from three
        customers who believed that.
      weaker: >-
        Is a well-known columnist, hurt by an account with fifty thousand followers. It has
        "parody" in its name and a cartoon for a picture, and its replies show that readers get
        the joke.
      reason: >-
        The stronger complainant's imitator has already deceived customers, while the weaker's
        is an obvious parody.
    tie:
      - >-
        Gives drawing lessons and has found a clone profile with the same portrait and
        biography, lacking any disclaimer. Two pupils have messaged it by mistake.
      - >-
        Two clients wrote to a duplicate of this dog groomer's page, thinking it genuine. The
        copy lifts the picture and description and nowhere admits to being unofficial.
