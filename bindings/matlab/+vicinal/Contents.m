% Vicinal: exact neighbour searches and Kraskov information estimators on OpenCL devices.
%
% Searches
%   knn                         - Find each point's k nearest neighbours.
%   range_count                 - Count each point's neighbours within a radius.
%   neighbours                  - List each point's neighbours within a radius.
%
% Estimates and their tests
%   mutual_information          - Estimate a mutual information.
%   transfer_entropy            - Estimate a transfer entropy.
%   active_information_storage  - Estimate what a series' past tells of its present.
%   entropy                     - Estimate a differential entropy.
%   total_correlation           - Estimate the total correlation of some columns.
%   dual_total_correlation      - Estimate the dual total correlation of some columns.
%   o_information               - Estimate the O-information of some columns.
%
% Analyses
%   infer_network               - Infer which channel drives which, and at what lags.
%   pairwise                    - Estimate every pair of channels at every delay.
%   choose_embedding            - Choose the history and the step for one channel.
%
% Studies
%   time_course                 - Follow links through the time of a trial.
%   compare_conditions          - Test links for a difference between two conditions.
%   compare_groups              - Test links for a difference between two groups.
%   group_links                 - Test which links a group has.
%
% Results and devices
%   show, plot                  - Print or draw a result.
%   save_result, load_result    - Keep a result in a file that Python and R read too.
%   options                     - List the options of a function.
%   devices, release            - List the devices, or free them.
%
% The data of all but the searches is any of these:
%   a vector, or a matrix of samples x channels
%   an array of samples x channels x trials, or a cell array with a matrix for each trial
%   FieldTrip's raw or timelock structure, or EEGLAB's EEG, with their names, rate and times
%   a table
%
% Options are pairs of a name and a value, or a struct. 'progress', true shows how much is done.
% Channels and rows count from 1, and matrices of results are (source, target).
