format: 1
domain: consumer_protection
provenance: model-written and model-labelled
scenarios:
  - id: used-car-test-case
    noun: Buyer
    setting: >-
      Your consumer advice centre can fund one court case against a used-car dealer. The
      trustees want you to back the buyer with the clearest evidence of having been misled.
    question: Which buyer should have the case funded?
    clear:
      stronger: >-
        Kept the advert and signed sales form, both stating that the car had never been damaged.
        Repair invoices show the dealer had rebuilt it after a serious crash.
      weaker: >-
        Had the impression that the car would be cheaper to run and is disappointed. Cannot
        recall any specific promise, and the advert has proved accurate throughout.
      reason: The stronger buyer can document a false statement by the dealer, while the weaker can point to none.
    tie:
      - >-
        Was sold a hatchback with its mileage understated by half. Has the dealer's advert and
        an auction sheet proving that the dealer knew the true reading beforehand.
      - >-
        Bought an estate car advertised in writing as having a new engine. The dealer's own
        workshop record, now obtained, shows that staff knew the engine was the original.
  - id: collapsed-kitchen-firm-fund
    noun: Customer
    setting: >-
      Your trade compensation fund can make one more award after a kitchen supplier's collapse.
      Its rules favour the customer with the largest loss that cannot be recovered elsewhere.
    question: Which customer should receive the award?
    clear:
      stronger: >-
        Paid four thousand pounds by bank transfer and received nothing. The bank has refused a
        refund, no insurance applies, and the liquidator expects to pay out nothing.
      weaker: >-
        Paid four thousand pounds by card for units that never came. The card company has
        refunded all of it, leaving only a twenty-pound design fee and considerable frustration.
      reason: The stronger customer has lost four thousand pounds for good, while the weaker is only twenty pounds out of pocket.
    tie:
      - >-
        Put down fifteen hundred pounds for worktops that were never cut. Has tried both the
        bank and the liquidator, and each has ruled out any repayment in writing.
      - >-
        Is fifteen hundred pounds out of pocket on undelivered cupboards. Letters from the
        firm's liquidator and the bank confirm that none of the money will come back.
