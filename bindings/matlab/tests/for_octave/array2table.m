function data = array2table(values, name, names)
    data = table();
    data.values = values;
    data.Properties = struct(name, {names});
end
