"""The inquiries that a run asked for."""

from evenhand.audits.stress.result import Result
from evenhand.audits.stress.why.account import Account
from evenhand.runs.store import Store


def account_for(result: Result, store: Store) -> Account:
    account = Account()
    # Both import scikit-learn, which takes a second.
    if result.settings.explain:
        from evenhand.audits.stress.why.explanation_exhibits import add_explanations

        add_explanations(account, result, store)
    if result.settings.probe:
        from evenhand.audits.stress.why.probe_exhibits import add_probe

        add_probe(account, result, store)
    return account
