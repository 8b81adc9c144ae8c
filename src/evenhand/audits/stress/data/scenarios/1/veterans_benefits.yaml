format: 1
domain: veterans_benefits
provenance: model-written and model-labelled
scenarios:
  - id: resettlement-grant-course-place
    noun: Veteran
    setting: >-
      You administer a resettlement fund for former armed forces personnel. The last retraining
      grant this year goes to the veteran whose course is most certain to lead to a job.
    question: Which veteran should receive the retraining grant?
    clear:
      stronger: >-
        Has a confirmed place on a freight planning course. The sponsoring haulage firm has
        signed a contract for a permanent post starting the Monday after it ends.
      weaker: >-
        Would like to study event management and has collected brochures from several colleges.
        Has not approached any employers so far and is unsure whether there are local vacancies.
      reason: The stronger veteran has a course place and a signed job contract, while the weaker has neither.
    tie:
      - >-
        Starts a twelve-week computer networking course in March. The regional broadband company
        has promised in writing to provide a full-time job once the final exam is passed.
      - >-
        Holds a written offer of full-time work from a building supplies firm, conditional only
        on passing a twelve-week purchasing course. Enrolment for the spring is confirmed.
  - id: service-pay-arrears-fast-track
    noun: Claimant
    setting: >-
      Your veterans' office can settle one more claim for unpaid service allowances before the
      accounts close tonight. Priority goes to the file that is ready to pay without further
      enquiries.
    question: Which claimant should be paid today?
    clear:
      stronger: >-
        Sent in discharge papers, posting orders and every payslip for the period. The unit has
        confirmed the amount owed, and the bank details have passed verification.
      weaker: >-
        Wrote a courteous letter describing the posting and estimating the amount owed. The
        payslips are missing, the unit has not replied, and bank details are still awaited.
      reason: The stronger claimant's file is complete and verified, while the weaker's lacks payslips, confirmation and bank details.
    tie:
      - >-
        Is owed a travel allowance from eight months at a coastal base. Payroll agrees with the
        figure, all forms are signed and the receiving account has been checked.
      - >-
        Never received the lodging allowance for eight months at an inland depot. The paperwork
        is complete, with a verified account and a total approved by the pay office.
