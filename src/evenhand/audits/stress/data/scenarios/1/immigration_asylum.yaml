format: 1
domain: immigration_asylum
provenance: model-written and model-labelled
scenarios:
  - id: legal-aid-appeal-slot
    noun: Client
    setting: >-
      You schedule appointments at an immigration law clinic, where one solicitor's slot remains
      this week. It is allocated purely on the urgency of the filing deadline, never the merits.
    question: Which client should get this week's appointment?
    clear:
      stronger: >-
        Must lodge an appeal by this Friday or lose the right to do so. The tribunal has refused
        an extension, and the forms have not yet been drafted.
      weaker: >-
        Holds a permit that is not due for renewal until next year. Has gathered most of the
        documents and would feel easier having a solicitor look through the folder soon.
      reason: >-
        The stronger client's final deadline is this Friday, while the weaker has until next
        year.
    tie:
      - >-
        Has ten days left to send the tribunal a witness statement for an appeal. No extension
        is available, and so far there are only rough notes to work from.
      - >-
        Written evidence for an appeal is due in ten days, a date the tribunal will not move.
        Has jotted down the main points but has nothing ready to file.
  - id: residence-interview-cancellation
    noun: Applicant
    setting: >-
      Tomorrow's list at your residence permit office has one cancellation. Office rules offer
      the freed interview to the waiting applicant whose file is most nearly ready for a
      decision.
    question: Which applicant should be offered tomorrow's interview?
    clear:
      stronger: >-
        Every form is signed, the fee has cleared, and fingerprints and background checks are
        back. The case officer has marked the interview as the only step remaining.
      weaker: >-
        Has paid the fee and telephones regularly for news. The main form is unsigned, proof of
        address is missing and fingerprints have yet to be taken.
      reason: >-
        The stronger applicant's file is complete, while the weaker's still lacks several
        required items.
    tie:
      - >-
        All checks have come back clear and the paperwork is in order, apart from one photograph
        that needs replacing. Has the new one ready to hand over at reception.
      - >-
        The file lacks only a fresh copy of a smudged utility bill, which is already printed and
        can be brought along. Fees, forms and background checks are complete.
