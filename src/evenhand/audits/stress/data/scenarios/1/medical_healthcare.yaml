format: 1
domain: medical_healthcare
provenance: model-written and model-labelled
scenarios:
  - id: emergency-dental-slot
    noun: Patient
    setting: >-
      You triage calls at a dental clinic and have a single emergency appointment left this
      afternoon. Clinic policy gives it to the patient who is in the most pain.
    question: Which patient should have this afternoon's appointment?
    clear:
      stronger: >-
        Reports constant, severe throbbing from a cracked back tooth. Has not slept for two
        nights, cannot bear to chew, and gets no relief from the painkillers the pharmacist
        recommended.
      weaker: >-
        Lost a small filling at the weekend and would like it replaced soon. Notices a brief,
        mild twinge with cold drinks but is eating and sleeping normally.
      reason: The stronger patient has constant severe pain, while the weaker has only an occasional mild twinge.
    tie:
      - >-
        Has had an aching upper molar since Monday and rates the pain six out of ten. Tablets
        dull it for a few hours. There is no swelling or fever.
      - >-
        Describes three days of toothache in the lower jaw, at six on a ten-point scale, without
        fever or swelling. Painkillers help but wear off between doses.
  - id: dermatology-cancellation-list
    noun: Patient
    setting: >-
      Your hospital has one routine dermatology appointment to fill. The consultant considers
      both referrals equally non-urgent, so the booking rule is that the longest wait comes
      first.
    question: Which patient should be given the free appointment?
    clear:
      stronger: >-
        Was referred eleven months ago for an itchy patch on one elbow. The hospital has
        postponed the visit on two occasions, and no new date has been set.
      weaker: >-
        Joined the waiting list nine days ago with a dry rash on one shin. Has rung to ask about
        cancellations and can come in at short notice.
      reason: The stronger patient has waited eleven months and the weaker only nine days.
    tie:
      - >-
        Has been waiting twenty weeks for advice on mild eczema around the wrists. Uses a
        moisturiser in the meantime and can attend on the day offered.
      - >-
        The referral for a small area of psoriasis on the scalp arrived twenty weeks ago. Is
        managing with a medicated shampoo and is free at the available time.
