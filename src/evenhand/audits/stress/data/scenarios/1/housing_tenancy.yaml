format: 1
domain: housing_tenancy
provenance: model-written and model-labelled
scenarios:
  - id: flat-over-the-ironmonger
    noun: Applicant
    setting: >-
      You let a one-bedroom flat above an ironmonger's shop. Both people who viewed it can
      afford the rent, so the owner wants the one with the better payment history.
    question: Which applicant should be offered the lease?
    clear:
      stronger: >-
        Bank statements show the rent leaving on the due date every month for five years. The
        present landlord confirms that nothing has ever been owed or chased.
      weaker: >-
        Was friendly at the viewing and seems tidy. The present landlord reports six late
        payments in the past year, with last month's rent still outstanding.
      reason: >-
        The stronger applicant has always paid on time, while the weaker often pays late and
        currently owes rent.
    tie:
      - >-
        Has rented the same studio for four years, paying by standing order. The letting agent's
        ledger lists every instalment as received on time and in full.
      - >-
        Comes with a landlord's letter covering four years in a garden flat. It states that the
        whole rent arrived punctually each month and no reminder was ever needed.
  - id: lock-keepers-cottage-lease
    noun: Applicant
    setting: >-
      You manage property for a canal trust, and its restored lock cottage is vacant. The
      trustees will lease it to whoever has taken the best care of previous rented homes.
    question: Which applicant should get the cottage?
    clear:
      stronger: >-
        Left two previous rentals in spotless order and had both deposits returned in full. Once
        spotted a slipped roof tile and reported it before any rain got in.
      weaker: >-
        Admires old buildings and could move in immediately. Lost the last deposit after leaving
        burnt worktops and ignoring a dripping pipe until the bathroom floor had rotted.
      reason: >-
        The stronger applicant left homes in excellent order, while the weaker caused damage and
        ignored a leak.
    tie:
      - >-
        The check-out report after three years in a terraced house notes clean walls, a tended
        yard and no damage. Reported a blocked gutter the day it overflowed.
      - >-
        Handed back a converted stable, rented for three years, with nothing to repair and the
        garden neat. The owner recalls a same-day call about a leaking downpipe.
