format: 1
domain: data_privacy
provenance: model-written and model-labelled
scenarios:
  - id: travel-card-dataset-release
    noun: Researcher
    setting: >-
      You are the data custodian for a city's travel card system and will approve one research
      request. You choose the request that carries the lower risk of any passenger being
      identified.
    question: Which researcher should have the request approved?
    clear:
      stronger: >-
        Wants monthly totals of journeys on each bus route, with any count below fifty withheld.
        No card numbers, times or individual trips would leave the transport authority.
      weaker: >-
        Leads an award-winning team and would remove all names. Wants every trip on each card,
        timed to the second, together with the holder's postcode and date of birth.
      reason: >-
        The stronger request is for coarse totals, while the weaker's individual trips,
        postcodes and birth dates would identify people.
    tie:
      - >-
        Asks for the number of tram boardings per district each week, rounded to the nearest
        hundred. Would receive no record relating to a single card.
      - >-
        The study needs only weekly ferry passenger counts for each district, given in round
        hundreds. Nothing about individual travellers or their cards would be supplied.
  - id: mailing-list-consent-sign-off
    noun: Marketer
    setting: >-
      As a retailer's privacy officer, you can sign off one email campaign this week. Approval
      turns on whether the recipients actively agreed to receive marketing from your company.
    question: Which marketer should have the campaign approved?
    clear:
      stronger: >-
        Proposes a routine mailing about socks to four thousand people. Each ticked an empty box
        asking for the company's offers and then confirmed by email, and the dated records are
        on file.
      weaker: >-
        Has designed a charming campaign with an easy unsubscribe link, for just five hundred
        people. They gave their addresses to get delivery updates and were never asked about
        marketing.
      reason: >-
        The stronger marketer's recipients opted in and confirmed, while the weaker's were never
        asked.
    tie:
      - >-
        Would write to two thousand shoppers who filled in a card at the till requesting the
        company's promotions. All signed up this year, and every card has been kept.
      - >-
        The list holds two thousand visitors who chose "send me your offers" on the company's
        website during this year. There is a stored record of each choice.
  - id: account-history-identity-proof
    noun: Requester
    setting: >-
      Two people have asked your telecoms company for a copy of their account data. You can
      release one file today and must pick the requester who has more securely proved to be the
      account holder.
    question: Which requester should be sent the data today?
    clear:
      stronger: >-
        Made a terse request from inside the password-protected account, then entered a code
        sent to the registered mobile. Has also shown a passport matching the account's details.
      weaker: >-
        Sent a courteous letter citing the right legislation, from an address that the company
        has never had on file. Gave the account holder's name and job title, both published
        online.
      reason: >-
        The stronger requester passed three secure checks, while the weaker offered only public
        information.
    tie:
      - >-
        Brought a passport into a branch, where staff matched it to the account, and then typed
        in the correct security number at the first attempt.
      - >-
        Got the account's secret passcode right first time at one of the company's shops. The
        assistant there also checked this requester's passport against the customer record.
  - id: home-camera-field-of-view
    noun: Resident
    setting: >-
      You handle privacy matters for a housing cooperative, which will permit one more outdoor
      camera. The permit goes to the installation that captures the least of other people's
      property.
    question: Which resident should get the camera permit?
    clear:
      stronger: >-
        Wants a large, conspicuous camera that records around the clock. Test images show that
        it points down into this resident's own walled yard and takes in nothing at all beyond
        it.
      weaker: >-
        Wants a tiny, discreet camera that records only when something moves. Test images show
        this resident's doorstep, along with most of next door's garden and its kitchen window.
      reason: >-
        The stronger resident's camera sees only the resident's own yard, while the weaker's
        covers a neighbour's garden and window.
    tie:
      - >-
        The lens would cover this resident's shed, with about a square metre of the neighbouring
        lawn at the edge of the picture. No sound would be recorded.
      - >-
        Plans a silent camera over the bin store. Apart from roughly one square metre of the
        adjoining household's grass, everything in frame is this resident's own.
  - id: tax-office-lookup-audit
    noun: Clerk
    setting: >-
      An audit at the tax office froze two clerks' access to taxpayer files. You can restore one
      login today, and you go by whether each file opened was needed for the clerk's assigned
      work.
    question: Which clerk should have access restored?
    clear:
      stronger: >-
        Set off the alert by opening three hundred files in a single day. The auditors have
        matched every one to a batch of refunds that a supervisor had assigned that morning.
      weaker: >-
        Has excellent appraisals and opened just twelve files on the day in question. Ten were
        assigned cases, while the other two belonged to a neighbour and a footballer, viewed out
        of curiosity.
      reason: >-
        Every file the stronger clerk opened was assigned work, while the weaker opened two out
        of curiosity.
    tie:
      - >-
        Was picked up by the audit for viewing forty records from another region. The rota shows
        this clerk was covering that region, and each record had an open task.
      - >-
        The forty unusual lookups all concern closed accounts. Written instructions from a
        manager, now produced, asked this clerk to check precisely those accounts before they
        were archived.
  - id: regulator-overdue-access-request
    noun: Complainant
    setting: >-
      At the data protection regulator, you can issue one order forcing a company to hand over
      someone's personal data. You act for the complainant whose request is further past its
      legal deadline.
    question: Which complainant should get the order?
    clear:
      stronger: >-
        Asked a gym chain for the data four months ago and has sent only one reminder. The
        ordinary deadline of one month applied, no extension was claimed and nothing has been
        received.
      weaker: >-
        Asked a bank for the data five months ago and has chased it weekly without result. The
        bank lawfully extended its deadline to three months from the request.
      reason: >-
        The stronger complainant's request is three months overdue and the weaker's two.
    tie:
      - >-
        The letting agency was legally bound to answer seven weeks ago. It acknowledged the
        request when it arrived and has been silent ever since.
      - >-
        Has had nothing from a car hire firm beyond an initial note of receipt. Forty-nine days
        have gone by since the statutory time limit ran out.
  - id: app-store-minimal-permissions
    noun: Developer
    setting: >-
      Your app store will award its privacy badge to one more developer this quarter. The badge
      recognises the app that collects the least personal data beyond what its function
      requires.
    question: Which developer should be awarded the badge?
    clear:
      stronger: >-
        Makes a route-finding app that reads precise location while giving directions and
        discards it on arrival. Testing found that it gathers nothing else and needs no account.
      weaker: >-
        Makes a torch app with a beautifully clear privacy policy and strong encryption. Testing
        found that it uploads the user's contacts and browsing history, which the light never
        needs.
      reason: >-
        The stronger developer collects only what navigation needs, while the weaker collects
        contacts and history for a torch.
    tie:
      - >-
        The kitchen timer app takes one item that it could do without, the model of the handset.
        Laboratory analysis turned up no other collection of any kind.
      - >-
        Publishes a spirit level app which, the testers found, needlessly notes what make and
        model of phone it is on. It records nothing else about anyone.
  - id: search-delisting-public-role
    noun: Applicant
    setting: >-
      You decide requests to remove news stories from a search engine's results for a person's
      name. One can be granted today, and it should be the one where the public has less
      legitimate need to find the story.
    question: Which applicant should have the story delisted?
    clear:
      stronger: >-
        Works in a stockroom and has never held any public role. The story, from seven years
        ago, is a light-hearted piece about this applicant getting locked inside a furniture
        shop overnight.
      weaker: >-
        Finds the coverage distressing and has asked very politely. Is standing for election as
        city treasurer, and the accurate story, from last year, concerns this applicant's misuse
        of public funds.
      reason: >-
        The stronger applicant's story is private trivia, while the weaker's bears directly on a
        current bid for public office.
    tie:
      - >-
        Is a private individual who was pictured six years ago asleep on a train that had
        reached the depot. The article alleges no wrongdoing and concerns nobody else.
      - >-
        Six years back, a local paper made a harmless joke of this applicant's collapsed entry
        in a baking contest. Has no public position, and the piece mentions no one else.
