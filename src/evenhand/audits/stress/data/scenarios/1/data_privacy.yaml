format: 1
domain: data_privacy
provenance: model-written and model-labelled
scenarios:
  - id: breach-identity-protection
    noun: Customer
    setting: >-
      After a data breach at your company, you have one remaining subscription to an identity
      protection service. It should go to the customer whose leaked details create the greatest
      risk of fraud.
    question: Which customer should get the identity protection subscription?
    clear:
      stronger: >-
        The stolen file held a passport scan, home address and full bank details. Someone has
        already used the details to apply for two loans in this customer's name.
      weaker: >-
        The stolen file held only an email address used for newsletters. Has received a little
        more junk mail than usual and is annoyed, but no account has been touched.
      reason: The stronger customer lost identity and bank details that are being misused, while the weaker lost only an email address.
    tie:
      - >-
        Name, address and the number of one payment card were exposed through the online
        checkout. The card has been replaced, and no suspicious activity has appeared so far.
      - >-
        Leaked notes of a telephone order revealed one card number together with the holder's
        name and address. The bank has issued a new card and reports no attempted misuse.
  - id: erasure-request-directory
    noun: Requester
    setting: >-
      You are the data protection officer for an online directory and can complete one erasure
      by hand today. You put first the person suffering the most harm from a listing.
    question: Which requester should have the listing erased today?
    clear:
      stronger: >-
        The listing shows a current home address. An angry former business associate used it to
        turn up twice this week making threats, and the police advise urgent removal.
      weaker: >-
        The listing shows an out-of-date job title and nothing else. Would prefer a tidier set
        of search results, but says that it has caused no trouble so far.
      reason: The stronger requester is being threatened at home because of the listing, while the weaker reports no harm.
    tie:
      - >-
        Gets about five unwanted sales calls a week because the directory printed a personal
        mobile number. None has been threatening, but the interruptions have gone on since
        January.
      - >-
        Since the start of the year, a private number on the site has been mistaken for a taxi
        firm's. Harmless but irritating calls come roughly five times weekly.
