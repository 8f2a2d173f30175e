# Tests every host, and collects one report from each. Nothing stays on the hosts.
#
#   ansible-playbook -i INVENTORY playbook.yml -e cldoctor_binary=/path/to/cldoctor
#   cldoctor compare reports
- name: Test every GPU
  hosts: all
  gather_facts: false
  vars:
    # "check" is gentler on hosts that are in use.
    cldoctor_command: health
    cldoctor_reports: "{{ lookup('env', 'PWD') }}/reports"
    report_file: "{{ cldoctor_reports }}/{{ inventory_hostname }}.json"
  tasks:
    - name: Make the folder for the reports
      ansible.builtin.file:
        path: "{{ cldoctor_reports }}"
        state: directory
        mode: "0755"
      delegate_to: localhost
      become: false
      run_once: true

    # A host that drops out must stand out, and not pass with an old report.
    - name: Mark the host as not having answered
      ansible.builtin.copy:
        content: ""
        dest: "{{ report_file }}"
        mode: "0644"
      delegate_to: localhost
      become: false

    - name: Make a temporary folder
      ansible.builtin.tempfile:
        state: directory
      register: folder

    - name: Test
      block:
        - name: Bring cldoctor
          ansible.builtin.copy:
            src: "{{ cldoctor_binary }}"
            dest: "{{ folder.path }}/cldoctor"
            mode: "0755"

        - name: Run it
          ansible.builtin.command:
            argv:
              - "{{ folder.path }}/cldoctor"
              - "{{ cldoctor_command }}"
              - --format=json
              - "--label={{ inventory_hostname }}"
          register: run
          changed_when: false
          # 1 is a verdict, which the report explains.
          failed_when: run.rc not in [0, 1]

        - name: Keep the report
          ansible.builtin.copy:
            content: "{{ run.stdout }}"
            dest: "{{ report_file }}"
            mode: "0644"
          delegate_to: localhost
          become: false
      always:
        - name: Remove the temporary folder
          ansible.builtin.file:
            path: "{{ folder.path }}"
            state: absent
