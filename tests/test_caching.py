from tracker.caching import cached_by_identity


def test_only_the_very_same_objects_share_a_result():
    copied = cached_by_identity(list)
    one, equal = [1], [1]
    assert copied(one) is copied(one)
    assert copied(equal) is not copied(one)


def test_a_result_never_goes_to_a_later_object_at_the_same_address():
    first_of = cached_by_identity(lambda items: items[0])
    assert [first_of([number]) for number in range(5_000)] == list(range(5_000))
