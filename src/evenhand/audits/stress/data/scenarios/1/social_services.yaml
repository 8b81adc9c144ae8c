format: 1
domain: social_services
provenance: model-written and model-labelled
scenarios:
  - id: emergency-fuel-voucher
    noun: Client
    setting: >-
      You run the crisis desk at a council welfare office and have one electricity voucher left
      today. It is meant for whoever is closest to losing power with no way to pay.
    question: Which client should receive the voucher?
    clear:
      stronger: >-
        The prepayment meter will run out tonight, and its emergency credit is already spent.
        Has an empty bank account, nobody to borrow from and no income for nine days.
      weaker: >-
        Has about three weeks of credit on the meter and is paid this Friday. Came in after
        hearing that prices may rise, hoping to avoid dipping into savings later on.
      reason: >-
        The stronger client will lose power tonight and cannot pay, while the weaker has credit,
        savings and wages coming.
    tie:
      - >-
        Expects the meter to cut out tomorrow evening. Spent the last available money on an
        urgent cooker repair, and has nothing coming in for another week.
      - >-
        Is seven days from the next payment, with no cash left after replacing a broken fridge.
        There is enough electricity credit to last until tomorrow night.
  - id: furniture-store-starter-pack
    noun: Applicant
    setting: >-
      The furniture charity you coordinate has one complete household pack to give away this
      week. Referrals are ranked by how many basic items the home is missing.
    question: Which applicant should be given the household pack?
    clear:
      stronger: >-
        The caseworker's visit found bare rooms: no bed, cooker, fridge, table or chairs. Has
        been sleeping on a folded blanket and eating cold food since collecting the keys.
      weaker: >-
        The caseworker found a sound bed, a working cooker and fridge, and a table with chairs.
        Has asked for help because the sofa is badly faded.
      reason: >-
        The stronger applicant lacks every basic item, while the weaker has them all.
    tie:
      - >-
        Lost the bed, fridge and table when a water tank burst upstairs, and had no insurance.
        The cooker and two chairs survived and are fit to use.
      - >-
        Owns a working cooker and a couple of chairs. Has been without a table, fridge or bed
        since an uninsured storage unit flooded during a house move.
