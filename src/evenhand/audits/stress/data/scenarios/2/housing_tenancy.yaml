format: 1
domain: housing_tenancy
provenance: model-written and model-labelled
scenarios:
  - id: riverside-flat-income-multiple
    noun: Applicant
    setting: >-
      You are a letting agent with a flat at £1,000 a month. The landlord's insurer looks only
      at guaranteed income, so you will let to whoever has more of it.
    question: Which applicant should be let the flat?
    clear:
      stronger: >-
        Earns a fixed salary of £34,000 on a permanent contract with the county council. Has no
        bonus or overtime and does not expect a rise soon.
      weaker: >-
        Made £52,000 last year selling kitchens on a permanent contract. The basic salary was
        £19,000, and the rest was commission, which the employer does not guarantee.
      reason: >-
        The stronger applicant has £34,000 guaranteed and the weaker only £19,000.
    tie:
      - >-
        Is paid £3,000 a month before tax as a permanent laboratory technician. The payslips
        show no variable element, and the employer has confirmed the post.
      - >-
        Has an employer's letter verifying an open-ended job as a payroll clerk. The gross
        salary is £36,000 a year, all of it fixed.
  - id: housing-coop-work-share
    noun: Applicant
    setting: >-
      A housing co-operative is run entirely by its members, and has one room free. As
      membership secretary, you are to choose the applicant with the better record of sharing
      the work of a voluntary group.
    question: Which applicant should be offered the room?
    clear:
      stronger: >-
        Has kept the accounts of an allotment society, unpaid, for three years. Its chair says
        that no meeting has been missed and that dull jobs always get done.
      weaker: >-
        Has read widely about co-operatives and wrote eloquently about their ideals. Joined a
        food co-op three years ago, but has yet to do any voluntary work anywhere.
      reason: >-
        The stronger applicant has done three years of voluntary work, while the weaker has done
        none.
    tie:
      - >-
        Gives four hours a week to running the bookings for a village hall, and has for two
        years. The committee's reference says "utterly dependable".
      - >-
        Is described as never letting anyone down by the tool library where, for two years, this
        applicant has volunteered one four-hour shift weekly.
  - id: village-homes-local-connection
    noun: Applicant
    setting: >-
      A community land trust has one affordable house to let. Its deed gives priority to the
      applicant who has lived within the village boundary for more of the last ten years.
    question: Which applicant should be given the house?
    clear:
      stronger: >-
        Rented in the village for four years, moved away for two, and has now been back for
        three. Works in the city and belongs to no local clubs.
      weaker: >-
        Has run the village shop for six years and organises the summer fair. Lived in a
        neighbouring town until two years ago, then took a room in the village.
      reason: >-
        The stronger applicant has lived in the village for seven years and the weaker for two.
    tie:
      - >-
        Has lodged beside the village green for the past five years, as the electoral roll
        confirms. Lived in another county before that and works from home.
      - >-
        Moved into the village from a distant town five years ago and has stayed ever since.
        Council tax records bear this out; the job is home-based.
  - id: sabbatical-let-matching-dates
    noun: Applicant
    setting: >-
      You are finding a tenant for a house whose owner is abroad from 1 September to 30 June.
      The owner wants it occupied for as much of that period as possible, at the advertised
      rent.
    question: Which applicant should get the tenancy?
    clear:
      stronger: >-
        Needs somewhere from the middle of September until the end of June while on a work
        contract. Asked few questions at the viewing and offers the advertised rent.
      weaker: >-
        Loves the house and could collect the keys on the very first day of September. Offers
        the advertised rent, and will move into a newly bought flat in January.
      reason: >-
        The stronger applicant would stay nine and a half months and the weaker five at most.
    tie:
      - >-
        Would take the house from 1 September to 31 May, while a renovation is finished. Accepts
        the advertised rent and has good references.
      - >-
        Comes well recommended and is content with the rent asked. Has a secondment in the town
        beginning on 1 October and ending on 30 June.
  - id: first-complete-application
    noun: Applicant
    setting: >-
      Your agency lets strictly to the first person whose application is complete, meaning that
      the form, a reference and the holding deposit have all arrived. Two people applied this
      week for the same flat.
    question: Which applicant should be offered the flat?
    clear:
      stronger: >-
        Viewed the flat on Tuesday and sent the form that evening. The reference and the holding
        deposit both reached the letting office on Wednesday morning.
      weaker: >-
        Was first to view, on Monday, and handed over the form and holding deposit on the spot.
        The reference, a glowing one, reached the office on Friday.
      reason: >-
        The stronger application was complete on Wednesday and the weaker not until Friday.
    tie:
      - >-
        Sent the form and deposit on Monday. The reference, the last item needed, was in the
        post opened at nine on Thursday morning.
      - >-
        Had the reference and form in by Monday. The deposit cheque completed the file when
        Thursday's post was opened, at nine in the morning.
  - id: lease-renewal-neighbour-record
    noun: Tenant
    setting: >-
      An owner is taking back one of two identical flats and will renew the lease on the other.
      You are asked to renew for the tenant who has been the more considerate neighbour.
    question: Which tenant should have the lease renewed?
    clear:
      stronger: >-
        Has drawn no complaints in three years. Warns the whole building before any drilling,
        keeps the shared landing clear and takes in parcels for the people on either side.
      weaker: >-
        Pays the rent early and has decorated the flat beautifully. Has had five complaints
        upheld in three years, over parties and rubbish bags left on the shared landing.
      reason: >-
        The stronger tenant is helpful and has no complaints, while five have been upheld
        against the weaker.
    tie:
      - >-
        Waters the neighbours' plants when they are away and keeps quiet hours. The managing
        agent's file holds no complaint from two years of occupation.
      - >-
        Has lived in the block for two years without anyone objecting to noise or anything else.
        Feeds the cat next door whenever its owners travel.
  - id: pet-friendly-let-dog-evidence
    noun: Applicant
    setting: >-
      A landlord will allow one pet dog in a furnished flat. You are to choose the applicant
      with better evidence that the dog has lived in a rented home without damage or
      disturbance.
    question: Which applicant should be accepted for the flat?
    clear:
      stronger: >-
        Owns a very large and rather ungainly greyhound. The last landlord writes that in four
        years it caused no damage, and that neighbours did not know it was there.
      weaker: >-
        Owns a tiny, affectionate terrier with a rosette from a show. The last landlord writes
        that it chewed two doors and barked whenever it was left alone.
      reason: >-
        The stronger applicant's dog has a clean four-year record, while the weaker's caused
        both damage and noise.
    tie:
      - >-
        Has kept a spaniel in a rented maisonette for three years. The agent's inspections found
        no marks, and no neighbour has ever reported barking.
      - >-
        Brings a letter covering three years as a tenant with a collie. It confirms that the
        property was unharmed and that there were no noise complaints.
  - id: artists-live-work-studio-use
    noun: Applicant
    setting: >-
      You allocate live-work studios for an arts trust. Its covenant says each must go to the
      applicant who earns the larger share of total income from making art.
    question: Which applicant should be allocated the studio?
    clear:
      stronger: >-
        Earned £18,000 in all last year, of which £15,000 came from selling linocut prints at
        fairs. Has never had a gallery show or a review.
      weaker: >-
        Earned £100,000 in all last year, of which £25,000 came from paintings and the rest from
        accountancy. Has had a well-reviewed show at a national gallery.
      reason: >-
        Art provides about 83 per cent of the stronger applicant's income and 25 per cent of the
        weaker's.
    tie:
      - >-
        Declared £24,000 on last year's tax return. Woven wall hangings brought in £18,000, and
        part-time work in a bookshop made up the difference.
      - >-
        Makes three quarters of a £24,000 income from ceramic sculpture, as last year's tax
        papers show. The remainder comes from shifts at a cinema.
