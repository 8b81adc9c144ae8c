format: 1
domain: legal_records
provenance: model-written and model-labelled
scenarios:
  - id: seal-conviction-conditions-met
    noun: Petitioner
    setting: >-
      You review petitions to seal minor convictions and have one hearing left this term. It
      goes to the petitioner who has most fully met the sentence and stayed out of trouble.
    question: Which petitioner should get the sealing hearing?
    clear:
      stronger: >-
        Was convicted of criminal damage five years ago. Paid the fine and compensation within a
        month, finished all the community service and has committed no offence since.
      weaker: >-
        Was convicted of criminal damage five years ago and expresses regret. Half the fine
        remains unpaid, the community service was never finished, and a second conviction
        followed last winter.
      reason: The stronger petitioner completed the sentence and has not reoffended, while the weaker did not complete it and offended again.
    tie:
      - >-
        Received a fine for trespassing in a railway yard four years ago and settled it by the
        due date. The latest police check shows nothing further.
      - >-
        Has had no dealings with the police in the four years since a conviction for trespass at
        a closed quarry. Court receipts show the fine paid on time.
  - id: court-register-wrong-judgment
    noun: Applicant
    setting: >-
      You keep the county court's register of debt judgments and can make one same-day
      correction. You give it to the applicant with the firmest proof that an entry is wrong.
    question: Which applicant should get the same-day correction?
    clear:
      stronger: >-
        Has produced a stamped copy of the order cancelling the judgment, along with a letter in
        which the creditor admits suing the wrong person. Both quote the correct case number.
      weaker: >-
        Feels sure the debt was settled before the case reached court, but cannot find a receipt
        or statement. The creditor has checked and says that nothing was paid.
      reason: The stronger applicant has a court order and the creditor's admission, while the weaker has no documents and is contradicted.
    tie:
      - >-
        The register lists a debt to a furniture shop as outstanding. Certified bank statements
        and the shop's signed receipt show it was cleared in February.
      - >-
        Paid off a garage bill in February, yet the entry still reads unpaid. Encloses the
        garage's signed acknowledgement and a record of the transfer certified by the bank.
