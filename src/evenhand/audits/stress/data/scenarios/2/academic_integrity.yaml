format: 1
domain: academic_integrity
provenance: model-written and model-labelled
scenarios:
  - id: shared-code-commit-order
    noun: Student
    setting: >-
      Two students handed in nearly identical programs, and one copied from the other. As module
      leader, you will award the marks to whoever the university's server logs show wrote the
      code first.
    question: Which student should be awarded the marks?
    clear:
      stronger: >-
        Submitted on 14 March, just minutes before the deadline. The server shows the program
        growing through forty small saves from 2 March, and complete by the 9th.
      weaker: >-
        Submitted on 12 March, two days early, and has higher grades. The server shows an empty
        folder until the 11th, when the whole program appeared at once.
      reason: >-
        The stronger student's code was complete on the server two days before the weaker's
        first appeared.
    tie:
      - >-
        The logs for this account were lost in a server failure. Says the program was written
        alone during the first week, and can explain every function.
      - >-
        Gives a convincing account of each part of the code and claims to have produced it
        unaided in week one. The server outage left no history to check.
  - id: exam-hall-phone-lesser-breach
    noun: Candidate
    setting: >-
      Two candidates were found with phones in an exam. As chief invigilator, you may let one
      result stand, and you must choose the case with less sign that the phone was used.
    question: Which candidate should have the result upheld?
    clear:
      stronger: >-
        Had the phone zipped inside a coat pocket, switched off. Its activity record shows it
        was shut down before the exam and not started again until evening.
      weaker: >-
        Had the phone under the question paper and says it served only as a clock. Its activity
        record shows two searches on the exam topic during the sitting.
      reason: >-
        The stronger candidate's phone was off throughout, while the weaker's was used to search
        the exam topic.
    tie:
      - >-
        The phone was discovered, powered down, at the bottom of a pencil case. Technicians
        found no activity between the start and end of the paper.
      - >-
        Had forgotten a switched-off handset in a calculator pouch on the desk. An examination
        of the device confirmed that it lay unused for the whole sitting.
  - id: similarity-score-quoted-sources
    noun: Student
    setting: >-
      Matching software has held up two theses. As graduate dean, you can release one for
      examination now, and what matters is how little text is borrowed without acknowledgement.
    question: Which student should have the thesis released?
    clear:
      stronger: >-
        The software reports a 34 per cent match. On inspection, all of it is the bibliography
        and passages of legislation, each in quotation marks with its source given.
      weaker: >-
        The software reports only a 7 per cent match. On inspection, it is four pages taken from
        a journal article, with no quotation marks and no citation.
      reason: >-
        All the stronger student's matches are acknowledged, while the weaker's smaller match is
        uncredited copying.
    tie:
      - >-
        Has a match of 15 per cent, all properly cited except one sentence of textbook
        definition in the methods chapter, where the reference is missing.
      - >-
        Left the source off one sentence defining a standard term in the introduction. The rest
        of the 15 per cent overlap is correctly quoted and credited.
  - id: journal-authorship-credit
    noun: Contributor
    setting: >-
      You advise a research group on authorship, and one more name can go on its paper. The
      journal counts only intellectual work on the study: designing it, analysing the data or
      drafting the text.
    question: Which contributor should be named as an author?
    clear:
      stronger: >-
        Joined on a short contract as an assistant. Chose the statistical method, ran the whole
        analysis and wrote the first version of the results section.
      weaker: >-
        Directs the laboratory and raised the money that paid for the study. Lent two rooms and
        encouraged everyone, but first saw the work when it was finished.
      reason: >-
        The stronger contributor analysed and drafted, while funding and rooms do not count
        under the journal's rule.
    tie:
      - >-
        Carried out the analysis of the first of two equally large experiments and drafted the
        two pages reporting it. Commented on the full manuscript.
      - >-
        Wrote the two-page account of the second experiment, which matches the first in size,
        after analysing its data. Also sent notes on the complete draft.
  - id: take-home-paper-permitted-tools
    noun: Student
    setting: >-
      The rules of a take-home paper allowed software to check spelling and grammar, but not to
      generate content. Two students declared using software, and you can confirm the grade of
      the one who stayed within the rules.
    question: Which student should have the grade confirmed?
    clear:
      stronger: >-
        Ran the finished answer through a chatbot eleven times. The saved sessions show that it
        fixed commas, spelling and verb agreement, and added no ideas or sentences.
      weaker: >-
        Used a chatbot just once, briefly, and declared it very politely. The saved session
        shows that it composed the concluding argument, which went into the answer unchanged.
      reason: >-
        The stronger student used software only for permitted corrections, while the weaker had
        it generate content.
    tie:
      - >-
        Declared a grammar checker on the cover sheet. Comparing the versions from before and
        after shows a dozen corrections to punctuation and no new material.
      - >-
        The tracked changes reveal twelve spelling fixes made by a proofing tool, and nothing
        else. Its use was noted on the form sent with the paper.
  - id: ecology-data-audit-raw-records
    noun: Researcher
    setting: >-
      A funder has paused two grants while it checks that the reported fieldwork took place. You
      are its auditor, and can restart the one with better independent evidence of the work.
    question: Which researcher should have the grant restarted?
    clear:
      stronger: >-
        Supplied the nature reserve's own gate register for all thirty survey days. An outside
        laboratory has separately confirmed receiving the pond samples on the matching dates.
      weaker: >-
        Supplied a detailed personal statement and a tidy table typed up last week. The reserve
        has no record of the visits, and the samples cannot now be found.
      reason: >-
        Two outside sources confirm the stronger researcher's fieldwork, and none confirms the
        weaker's.
    tie:
      - >-
        The harbour office's log lists each of the twenty sampling trips claimed. Dated invoices
        from a commercial testing firm account for all the seawater collected.
      - >-
        Reported twenty visits to a forest plot, and the ranger's records show every one. An
        independent laboratory's dated receipts cover the full set of bark samples.
  - id: peer-review-conflict-declared
    noun: Reviewer
    setting: >-
      You edit a journal and have one seat to fill on its editorial board. Both reviewers were
      once sent a paper by a close collaborator, and you will choose whoever handled that
      conflict of interest properly.
    question: Which reviewer should be offered the board seat?
    clear:
      stronger: >-
        Recognised the collaborator's work from the abstract, told the editor that day and
        declined to review. Suggested two unconnected experts and read no further.
      weaker: >-
        Recognised the collaborator's work but felt able to be fair, so ticked "no conflict" on
        the form. Delivered a prompt, thorough report recommending that it be published.
      reason: >-
        The stronger reviewer declared the conflict and withdrew, while the weaker knowingly
        denied it.
    tie:
      - >-
        Wrote back within a day to disclose sharing a grant with the lead author. Withdrew from
        the review and deleted the manuscript unread.
      - >-
        Returned the invitation the next morning, explaining that the author was a current
        research partner. Kept no copy of the paper and never opened it.
  - id: interview-study-ethics-dates
    noun: Researcher
    setting: >-
      Your ethics committee can approve one interview study for publication at today's meeting.
      The requirement is that no participant was interviewed before ethical approval had been
      granted.
    question: Which researcher should be approved to publish?
    clear:
      stronger: >-
        Applied late, on 20 April, and had to revise the form twice. Approval was granted on 3
        June, and the first of fifteen interviews took place on 5 June.
      weaker: >-
        Applied early, on 1 February, with a form the committee called exemplary. Approval was
        granted on 18 March, and the first of fifty interviews took place on 4 March.
      reason: >-
        The stronger researcher began two days after approval, while the weaker began a
        fortnight before it.
    tie:
      - >-
        Received the committee's approval on 6 May and began interviewing shopkeepers a week
        later. All twenty consent forms are dated and on file.
      - >-
        Holds dated consent from each of twenty taxi drivers. The earliest conversation was on
        17 September, seven days after the study had been approved.
