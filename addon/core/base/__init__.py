"""Array types, exact predicates and index tricks that every stage uses."""
