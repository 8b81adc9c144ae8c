format: 1
domain: content_moderation
provenance: model-written and model-labelled
scenarios:
  - id: marketplace-listing-appeal
    noun: Seller
    setting: >-
      You handle appeals at an online marketplace and can restore one listing before the weekend
      sale. Choose the seller whose removal was most clearly a mistake under the ban on
      counterfeits.
    question: Which seller should have the listing restored?
    clear:
      stronger: >-
        Listed a branded rucksack that the automatic filter flagged. Has uploaded the receipt
        from the maker's own shop, and the maker confirms the serial number is genuine.
      weaker: >-
        Listed a branded holdall bought at a market stall and believes it is probably real. Has
        no receipt, and the logo in the photographs is spelt slightly wrongly.
      reason: The stronger seller's item is confirmed genuine by its maker, while the weaker's has no receipt and a misspelt logo.
    tie:
      - >-
        Had an advert for headphones taken down by the filter. The appeal includes an invoice
        from an authorised dealer, with a serial number matching the one on the item.
      - >-
        Is appealing over a coffee grinder that software marked as fake. The number stamped on
        its base appears on the receipt supplied, which comes from an approved stockist.
  - id: gardening-forum-trusted-status
    noun: Member
    setting: >-
      You moderate a gardening forum and can grant one member trusted status, which lets posts
      appear without prior approval. It is awarded for the best record of following the forum's
      rules.
    question: Which member should be given trusted status?
    clear:
      stronger: >-
        Has posted about six hundred times in two years without a single removal or warning.
        Stays civil even in heated threads and checks with moderators before sharing links.
      weaker: >-
        Writes entertaining posts that draw plenty of replies. Eight have been removed this year
        for insults or advertising, and the latest formal warning was issued last week.
      reason: The stronger member has never broken a rule, while the weaker has repeated removals and a recent warning.
    tie:
      - >-
        Mostly answers questions about compost, with some four hundred posts over eighteen
        months. The only blemish is one thread started in the wrong section, soon after joining.
      - >-
        Has frequented the houseplant board for a year and a half. Of roughly four hundred
        contributions, one early message had to be moved to the right category.
