function test_failures()
    data = chain(400);
    expected = vicinal.entropy(data);
    gap = data;
    gap(7, 2) = NaN;
    assert_fails(@() vicinal.entropy(gap), 'vicinal:bad_data', 'row 7, column 2');
    assert_fails(@() vicinal.pairwise(data'), 'vicinal:bad_data', 'transpose');
    assert_fails(@() vicinal.entropy(data, 'device', 'no such card'), 'vicinal:no_device', 'card');
    assert_fails(@() vicinal.load_result('none.json'), 'vicinal:file_failed', 'none.json');
    assert_fails(@() vicinal.save_result(expected, 'a.json'), 'vicinal:bad_data', 'not the result');
    mistakes = {{data, 'kk', 3}, 'named ''kk'''
                {data, 'k'}, 'pairs'
                {data, 3, 'k'}, 'pairs'
                {data, 'k', 2.5}, 'k is the number 2.5'
                {data, 'k', @sin}, 'k has'
                {data + 1i}, 'real numbers'
                {'words'}, 'real numbers'
                {{'some', 'more'}}, 'real numbers'
                {struct('a', 1)}, 'real numbers'
                {ones(9, 2, 2, 2)}, 'real numbers'
                {{ones(9, 2, 2), ones(9, 2, 2)}}, 'a cell holds one trial'
                {[]}, '0 rows'};
    for i = 1:size(mistakes, 1)
        [given, words] = mistakes{i, :};
        assert_fails(@() vicinal.entropy(given{:}), 'vicinal:bad_argument', words);
    end

    lastwarn('');
    vicinal.mutual_information(data(:, 1), ones(400, 1));
    [~, identifier] = lastwarn();
    assert(strcmp(identifier, 'vicinal:constant_data'));

    vicinal.release();
    clear('functions');
    assert(isequal(vicinal.entropy(data), expected));
end
