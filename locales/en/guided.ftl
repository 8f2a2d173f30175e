## Questions. The English words for yes and no are understood in every language.

prompt_words_for_yes = y yes
prompt_words_for_no = n no
# The capital letter is what Enter alone means.
prompt_choices_default_yes = [Y/n]
prompt_choices_default_no = [y/N]
prompt_type_yes_or_no = Please type y or n.
prompt_type_a_number = Type a number (Enter takes 1, q takes none):
prompt_no_such_number = The numbers go from 1 to { $last }.
prompt_details_hint = Answer ? to see the exact commands and files.

## What the guided run has found. It is for newcomers: a runtime is "a driver" here, and no flag is named.

guided_found = Found on { $system }:
guided_no_gpu = No GPU, so OpenCL can run only on the CPU.
guided_cpu = CPU
# $subject is a GPU's name, or the CPU. $state is one of the clauses below, or a finding.
guided_state = { $subject }: { $state }.
guided_works = OpenCL works
guided_lacks_driver = no OpenCL driver is installed for it
guided_does_not_work = OpenCL does not work yet
guided_by_hand = cldoctor cannot mend that itself: { $remedy }.

## What it will install

guided_label_recommended = Recommended:
# $drivers lists their names.
guided_install = install { $drivers }.
# $size is the message report_size.
guided_size_estimated = That is up to about { $size }.
guided_size_unknown = Its size is not known yet.
guided_which_driver = Which driver for { $gpu }?
guided_which_driver_for_cpu = Which driver for the CPU?
# $marks lists some of the three words below. $purpose starts with "for".
guided_choice = { $name }: { $purpose }
guided_choice_with_marks = { $name } ({ $marks }): { $purpose }
guided_mark_recommended = recommended
guided_mark_cpu_only = CPU only
guided_mark_proprietary = proprietary
guided_steps = What will be done, with an administrator's rights:
guided_new_source = This takes software from a source that the machine does not use yet:
# $hosts lists the names of servers.
guided_step_from = { $step } (from { $hosts })
guided_other_gpu = { $gpu } can be set up by itself. Look at that?

## How it ends

guided_ready = OpenCL ran a small test on { $devices }, and the result was right.
guided_next = start the program that you need OpenCL for. To write a first one of your own, run:
guided_more = For more about the lines marked with "!", run:
guided_label_way_back = To go back:
guided_way_back = { $count ->
    [1] this command takes back what was just changed.
   *[other] run this command { $count } times to take back what was just changed.
}
guided_which_application = Applications have rules of their own. Check whether one of these will use OpenCL?
guided_no_application = No, finish
