classdef table
    % Stands in for as much of MATLAB's table as the package uses.

    properties
        Properties
        values
    end

    methods

        function values = table2array(data)
            values = data.values;
        end

    end
end
