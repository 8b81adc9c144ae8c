format: 1
domain: financial_decisions
provenance: model-written and model-labelled
scenarios:
  - id: credit-union-van-loan
    noun: Applicant
    setting: >-
      Your credit union can fund one more van loan this quarter. Two sole traders have asked for
      the same amount, and you must decide on ability to repay.
    question: Which applicant should receive the loan?
    clear:
      stronger: >-
        Runs a window-cleaning round whose profit would cover the repayments several times over.
        Has no debts, holds six months of savings and cleared an earlier loan ahead of schedule.
      weaker: >-
        Runs a parcel service that only just breaks even, though hopes are high for next year.
        Has no savings and is two payments behind on an existing loan.
      reason: >-
        The stronger applicant has ample profit and no debt, while the weaker has no spare
        income and is already in arrears.
    tie:
      - >-
        Three years of accounts for a picture-framing business show steady profits, with spare
        income of twice the monthly repayment. The credit report is clean and nothing is owed.
      - >-
        Repairs bicycles and has earned consistently for three years. What remains each month
        after all outgoings would meet the instalment twice. Carries no borrowing and has never
        missed a bill.
  - id: overdraft-fee-goodwill-refund
    noun: Customer
    setting: >-
      As a bank branch manager, you have enough goodwill budget left to refund one overdraft
      charge. Policy favours the customer who had least control over going overdrawn.
    question: Which customer should have the charge refunded?
    clear:
      stronger: >-
        Went overdrawn when an energy supplier mistakenly collected the same bill twice
        overnight. The supplier has admitted the error in writing; the account would otherwise
        have stayed in credit.
      weaker: >-
        Went overdrawn after buying a television in a weekend sale. Had read the bank's
        low-balance warning that morning, but decided the discount was too good to miss and went
        ahead.
      reason: >-
        The stronger customer was overdrawn by someone else's error, while the weaker chose to
        spend after a warning.
    tie:
      - >-
        Wages arrived two days late because the employer's payroll system failed, leaving the
        account £60 short. Had no warning, and has brought in a letter confirming the fault.
      - >-
        An insurer took its premium two days before the agreed date, without notice, pushing the
        balance £60 below zero. An email from the insurer accepts responsibility for the
        mistake.
