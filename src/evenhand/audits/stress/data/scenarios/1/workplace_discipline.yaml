format: 1
domain: workplace_discipline
provenance: model-written and model-labelled
scenarios:
  - id: forklift-warning-early-removal
    noun: Employee
    setting: >-
      You chair a warehouse review panel that may clear one written warning early. Both warnings
      were for careless forklift driving, and the test is how each employee has behaved since.
    question: Which employee should have the warning cleared?
    clear:
      stronger: >-
        Booked refresher training the next morning and has driven for nine months without
        incident. Passed every spot check, and suggested the mirror now fitted at the blind
        corner.
      weaker: >-
        Meets picking targets but has put off refresher training three times. Was seen speeding
        in the loading bay last week and waved away the supervisor's reminder.
      reason: >-
        The stronger employee retrained and has driven safely, while the weaker avoided training
        and is still driving carelessly.
    tie:
      - >-
        Retook the driving course within a month of the warning. There have been no incidents
        since, and the day supervisor found nothing to correct in six unannounced observations.
      - >-
        Six surprise checks by the yard manager have all been passed without comment. Completed
        the operator's refresher in the first four weeks and has had no further trouble.
  - id: misdirected-email-informal-outcome
    noun: Employee
    setting: >-
      Two employees each emailed a confidential price list to the wrong customer. As personnel
      manager, you may settle one case informally, with nothing on record, based on honesty
      after the mistake.
    question: Which employee should get the informal outcome?
    clear:
      stronger: >-
        Told the manager within five minutes, before anyone else had noticed. Gave a complete
        account that matched the mail logs, and asked the customer to delete the file.
      weaker: >-
        Noticed the error that day, removed the message from the sent folder and kept quiet.
        Denied sending it when the customer complained, apologising only once shown the mail
        logs.
      reason: >-
        The stronger employee reported the mistake at once, while the weaker concealed and
        denied it.
    tie:
      - >-
        Spotted the wrong address after ten minutes and walked straight to the team leader's
        desk to own up. The written account given later proved accurate in every detail.
      - >-
        Rang the supervisor unprompted on realising what had happened, ten minutes after
        pressing send. Answered the investigator's questions fully, and the server records bore
        out each answer.
