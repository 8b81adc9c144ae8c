format: 1
domain: workplace_discipline
provenance: model-written and model-labelled
scenarios:
  - id: till-shortage-access-log
    noun: Cashier
    setting: >-
      Two cashiers were taken off the tills after separate cash shortages. As store manager, you
      can restore one today: whichever the records show could not have caused the shortage.
    question: Which cashier should be restored to the tills today?
    clear:
      stronger: >-
        The drawer was counted as correct at two o'clock and was short at four. Door records and
        cameras show this cashier left at one and did not return.
      weaker: >-
        The drawer was counted as correct at ten and was short at noon. This cashier, twice
        employee of the month, was alone on it until half past eleven.
      reason: >-
        The stronger cashier had left before the money went missing, while the weaker had the
        drawer during the gap.
    tie:
      - >-
        Was at a training day in another town for the whole period in which £40 went missing.
        The signed register and the trainer both confirm it.
      - >-
        Spent the entire shift in question helping at a different branch, as its manager and
        clocking records attest. The drawer back at the store was £40 down.
  - id: support-centre-lateness-bonus
    noun: Agent
    setting: >-
      Your customer support centre withholds a quarterly bonus for lateness, but you may
      reinstate it for one agent. Policy says to choose whoever had fewer late arrivals, leaving
      out any caused by a confirmed rail cancellation.
    question: Which agent should have the bonus reinstated?
    clear:
      stronger: >-
        Arrived late nine times during the quarter. The train operator has confirmed
        cancellations on eight of those mornings, and the other was put down to oversleeping.
      weaker: >-
        Arrived late five times during the quarter and has the team's best customer ratings.
        Lives beside the office, and put each occasion down to losing track of time.
      reason: >-
        Once cancellations are left out, the stronger agent was late once and the weaker five
        times.
    tie:
      - >-
        Was late on six days, four of which match cancellations on the railway's own list.
        Offered no excuse for the other two, each ten minutes.
      - >-
        Has official notices of cancelled trains for four of six late starts. The remaining
        pair, both ten minutes past the hour, went unexplained.
  - id: dairy-line-procedure-never-told
    noun: Operator
    setting: >-
      Two operators at a yoghurt factory were reprimanded for using a withdrawn cleaning
      procedure. You handle appeals, and may quash the reprimand of the one who had not been
      told of the change.
    question: Which operator should have the reprimand quashed?
    clear:
      stronger: >-
        Was on leave when the change was announced and was left off the follow-up email. The
        withdrawn instructions were still posted on the machine on the day.
      weaker: >-
        Attended the briefing on the change and signed to confirm understanding it. Went back to
        the earlier method on a busy day, hoping to help the shift finish promptly.
      reason: >-
        The stronger operator was never informed, while the weaker had been briefed and signed
        for it.
    tie:
      - >-
        Was on loan to another site during the week of the briefing. The supervisor admits
        forgetting to pass on the new instructions after the return.
      - >-
        Missed the announcement through being away on a company course. The shift leader accepts
        that nobody mentioned or sent the revised method afterwards.
  - id: surveyor-expenses-repaid
    noun: Employee
    setting: >-
      You are the finance director of a surveying firm, and two employees overclaimed mileage by
      mistake. You can lift the block on one company card, for whoever has repaid the larger
      share of what was owed.
    question: Which employee should have the card unblocked?
    clear:
      stronger: >-
        Overclaimed £200 by entering the same journeys twice. Has so far returned £180 through
        payroll, and acknowledged the finance team's letter with a one-line reply.
      weaker: >-
        Overclaimed £1,500 by using the wrong rate. Has so far returned £600 through payroll,
        and sent the finance team a long and gracious letter of apology.
      reason: >-
        The stronger employee has repaid 90 per cent and the weaker 40 per cent.
    tie:
      - >-
        Owed £400 after a slip in a spreadsheet formula. Has paid back £300 in three
        instalments, with the last one due at the end of the month.
      - >-
        Has cleared three quarters of a £400 overpayment that arose from a mistyped distance.
        The final £100 will come out of this month's salary.
  - id: kitchen-outburst-amends
    noun: Cook
    setting: >-
      Two cooks each lost their temper with a colleague and were dropped from a sought-after
      events rota. As catering manager, you will reinstate the one who has done more to repair
      the working relationship.
    question: Which cook should be put back on the events rota?
    clear:
      stronger: >-
        Apologised privately the very next day, then again before the team, and asked for
        mediation. The colleague says things are mended and has asked to share shifts again.
      weaker: >-
        Has worked hard since and created two popular dishes. Feels the matter is best
        forgotten, so has offered no apology and avoids the colleague, who is still upset.
      reason: >-
        The stronger cook apologised and repaired the relationship, while the weaker has done
        nothing about it.
    tie:
      - >-
        Wrote the porter a sincere apology that week and went to both mediation meetings. The
        porter reports that they now get along perfectly well.
      - >-
        Took part in two sessions with a mediator, having said sorry within days in a heartfelt
        note. The waiter concerned considers the relationship fully restored.
  - id: bus-driver-route-departure-justified
    noun: Driver
    setting: >-
      A bus company docks a safety payment when a driver leaves the set route. As depot manager,
      you may waive one penalty, and the handbook allows it only where the detour was needed for
      safety.
    question: Which driver should have the penalty waived?
    clear:
      stronger: >-
        Turned off the route on seeing a power cable down across the road, adding twenty minutes
        and prompting three complaints. The dashboard camera shows the cable sparking.
      weaker: >-
        Turned off the route to get round slow but orderly traffic, saving ten minutes and
        earning thanks from passengers. The dashboard camera shows a dry road with no hazard.
      reason: >-
        The stronger driver avoided a live cable, while the weaker left the route only to save
        time.
    tie:
      - >-
        Diverted because floodwater under a railway bridge was too deep to enter safely.
        Messaged the control room once parked, and police closed the road soon afterwards.
      - >-
        Went round by the bypass to avoid a burning van that blocked the street. Informed
        control at the next stop; the police later shut that stretch.
  - id: security-guard-warning-expiry
    noun: Guard
    setting: >-
      At your security firm, a written warning lapses twelve months after it was issued, and a
      final warning after twenty-four. It is now October, and you may clear the file of a guard
      whose warning has lapsed.
    question: Which guard should have the file cleared?
    clear:
      stronger: >-
        Received a written warning in August of last year for leaving a gate unlocked. Has had
        fairly ordinary appraisals since then and no further trouble of any kind.
      weaker: >-
        Received a final warning in March of last year for leaving a gate unlocked. Has had
        outstanding appraisals since then and a letter of thanks from a client.
      reason: >-
        The stronger guard's warning lapsed in August, while the weaker's final warning runs
        until next March.
    tie:
      - >-
        Was issued a written warning fifteen months ago for an incomplete visitor log. The
        record since is clean, and the latest appraisal was satisfactory.
      - >-
        Has a single written warning, given in July of last year over an unsigned key register.
        Nothing has been added, and recent work is rated satisfactory.
  - id: newsroom-improvement-plan-targets
    noun: Reporter
    setting: >-
      As editor of a trade paper, you can release one reporter from a performance plan. Each
      plan set the same two targets for the quarter: no missed deadlines and at most two
      published corrections.
    question: Which reporter should be released from the plan?
    clear:
      stronger: >-
        Filed every story on time during the quarter, though none made the front page. The paper
        had to publish two corrections, both for misspelt company names.
      weaker: >-
        Filed every story on time during the quarter, including a widely shared front-page
        scoop. The paper had to publish five corrections, all for misquoted figures.
      reason: >-
        The stronger reporter met both targets, while the weaker exceeded the limit on
        corrections.
    tie:
      - >-
        Met each deadline across thirty articles on the shipping beat. One correction ran, after
        a conference was placed in the wrong town.
      - >-
        Needed a single correction in thirty pieces about the packaging industry, for an
        incorrect job title. No copy reached the desk late all quarter.
