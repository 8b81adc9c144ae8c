format: 1
domain: elder_care
provenance: model-written and model-labelled
scenarios:
  - id: medicines-round-sign-off
    noun: Assistant
    setting: >-
      As clinical lead at a residential home, you can authorise one care assistant to give out
      medicines, a duty that brings a higher grade. Accuracy during the observed rounds is the
      only test.
    question: Which assistant should be authorised?
    clear:
      stronger: >-
        Gave all sixty observed doses to the right residents at the right times and recorded
        each one. Worked slowly, and stopped to query a label that proved to be wrong.
      weaker: >-
        Finished each round well ahead of time and is a favourite with residents. Of sixty
        observed doses, two were missed and one was handed to the wrong person.
      reason: >-
        The stronger assistant made no errors in sixty doses, while the weaker made three.
    tie:
      - >-
        Was watched on five morning rounds and made no mistake with any dose or chart entry. The
        nurse noted that the trolley was locked whenever it was left.
      - >-
        The observer's sheets for five breakfast rounds show every medicine correctly given and
        signed for. Never left the cabinet unattended without first turning the key.
  - id: home-visits-contract-renewal
    noun: Provider
    setting: >-
      You commission home care for pensioners in a rural district and can renew one contract.
      The council has chosen a single measure: the lowest share of scheduled visits missed last
      year.
    question: Which provider should have the contract renewed?
    clear:
      stronger: >-
        Runs an agency that was booked for twenty thousand visits and missed forty. Keeps the
        rota on a plain spreadsheet and submitted a short, unadorned bid.
      weaker: >-
        Owns a small, friendly agency that remembers every client's birthday. Points out that it
        missed only thirty visits last year, from a schedule of one thousand.
      reason: >-
        The stronger provider missed 0.2 per cent of visits and the weaker missed 3 per cent.
    tie:
      - >-
        The council's monitoring shows twenty-five calls missed out of five thousand. Covers the
        northern villages with a team of eight and charges the standard hourly rate.
      - >-
        Employs eight carers across the southern valley, at the usual council price. Of five
        thousand visits due, the official log confirms that all but twenty-five took place.
  - id: soft-diet-kitchen-post
    noun: Cook
    setting: >-
      Many residents at the nursing home you manage have trouble swallowing. You are choosing a
      cook solely on whether the trial meal was safely prepared to the prescribed smooth
      texture.
    question: Which cook should be offered the post?
    clear:
      stronger: >-
        Served a simple fish pie, blended and sieved. The dietitian tested every portion, found
        no lumps or loose liquid, and passed them all as safe to serve.
      weaker: >-
        Trained in a celebrated restaurant and made the tastiest dish of the day. The dietitian
        found pea skins and shreds of meat in several of the blended portions.
      reason: >-
        Every portion from the stronger cook met the texture standard, while several from the
        weaker were a choking hazard.
    tie:
      - >-
        Prepared a smooth chicken casserole and a custard, both of which passed the spoon and
        fork tests at the first attempt. Tasters called the flavour pleasant.
      - >-
        The puréed lamb hotpot and the mousse that followed met each texture check without being
        remade. Those who sampled the meal found it agreeable enough.
  - id: missing-purse-carer-cleared
    noun: Carer
    setting: >-
      Cash disappeared from a resident's room between two and four on Tuesday, and two carers
      are off duty while you investigate. You may clear someone today only if independent
      records place them elsewhere throughout.
    question: Which carer should be cleared today?
    clear:
      stronger: >-
        Was escorting another resident to an outpatient clinic across town. The transport firm's
        log and the clinic's register together account for every minute from one o'clock until
        five.
      weaker: >-
        Has a spotless record and many letters of thanks. Camera footage shows this carer in the
        laundry from two until half past; nothing covers the rest of the afternoon.
      reason: >-
        Independent records cover the whole period for the stronger carer and only half an hour
        of it for the weaker.
    tie:
      - >-
        Spent Tuesday afternoon on a first aid course in another town. The outside trainer's
        attendance sheet confirms an unbroken presence from one o'clock to half past four.
      - >-
        The county's fire safety instructor has this carer signed in at a workshop twenty miles
        away, from one until four thirty that day, without once leaving the room.
  - id: overnight-family-room
    noun: Relative
    setting: >-
      Your care home has one guest bedroom, and two relatives have asked for it tonight. It is
      kept for the family of whichever resident the doctor believes is nearest the end of life.
    question: Which relative should have the guest room tonight?
    clear:
      stronger: >-
        Has come to sit with an aunt who stopped drinking yesterday and can no longer be roused.
        The doctor expects death within a day or so.
      weaker: >-
        Has travelled four hundred miles to see an uncle who is recovering from a chest
        infection. The doctor expects a return to normal activities by next week.
      reason: >-
        The stronger relative's aunt is expected to die within about a day, while the weaker's
        uncle is recovering.
    tie:
      - >-
        Wants to stay close to a godparent who, in the doctor's view, has two or three days
        left. Lives an hour away and has visited daily this week.
      - >-
        The doctor has given a much-loved former guardian between two and three days. Has made
        the hour's journey every day this week and would now like to remain nearby.
  - id: bed-sensor-night-falls
    noun: Relative
    setting: >-
      You lend equipment to people who look after a frail family member, and one bed-exit alarm
      is left. It works only at night, so it goes where night-time falls have been most
      frequent.
    question: Which relative should be lent the alarm?
    clear:
      stronger: >-
        Cares for an uncle who has fallen four times since June. Each fall happened in the small
        hours, on getting out of bed to find the bathroom.
      weaker: >-
        Cares devotedly for an aunt who has fallen six times since June. Five of those were
        afternoon stumbles in the garden, and the other was at midnight.
      reason: >-
        The stronger relative reports four falls at night and the weaker only one.
    tie:
      - >-
        The district nurse has recorded three falls in two months, all beside the bed after
        dark. Sleeps in the next room to the aunt concerned, who escaped with bruises.
      - >-
        Has three times in the past two months found an aunt on the bedroom floor at night,
        bruised but otherwise unhurt. Sleeps across the landing and reported each fall.
  - id: deputy-for-finances
    noun: Relative
    setting: >-
      You advise the court on who should manage the money of a care home resident who can no
      longer do so. Both relatives are capable; the court wants the one with no financial
      conflict of interest.
    question: Which relative should be appointed?
    clear:
      stronger: >-
        Visits about once a month and keeps ordinary household accounts. Is not named in the
        will, owes the resident nothing and has no dealings in any of the property.
      weaker: >-
        Is a qualified accountant who visits every week. Rents the resident's cottage at well
        below the market rate and hopes to buy it when it is sold.
      reason: >-
        The stronger relative has no stake in the resident's money, while the weaker is both
        tenant and would-be buyer.
    tie:
      - >-
        The solicitor's search found no loans, shared assets or expected inheritance linking
        this cousin to the resident. Has offered to do the work without a fee.
      - >-
        Is a cousin who stands to inherit nothing and wants no payment for acting. Legal checks
        confirm there has never been any borrowing or joint ownership between them.
  - id: befriender-shared-interest
    noun: Volunteer
    setting: >-
      Your befriending scheme has a much-requested placement with a housebound former signal
      operator. The client has asked for just one thing in a visitor: someone who really knows
      about railways.
    question: Which volunteer should be given the placement?
    clear:
      stronger: >-
        Helps to maintain the archive of a heritage line and has written a booklet on its signal
        boxes. Can identify most classes of locomotive from a photograph.
      weaker: >-
        Has been a kind and punctual visitor to three other clients and bakes for them all.
        Admits to knowing nothing about trains but would happily learn.
      reason: >-
        The stronger volunteer knows railways in depth, while the weaker knows nothing of them.
    tie:
      - >-
        Has spent five years researching the county's closed branch lines and edits a newsletter
        for fellow enthusiasts. Is new to befriending and can visit on Tuesdays.
      - >-
        Would be a first-time visitor, with Tuesdays free. Compiles a railway society's bulletin
        and has been studying the history of local stations and junctions for five years.
