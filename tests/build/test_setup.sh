#!/bin/sh
# deploy/setup.sh on pretend machines, whose PATH holds nothing that could install a real package.
. tests/support/tap.sh

machine=$scratch/bin

provide() {
    printf '#!/bin/sh\n%s\n' "$2" >"$machine/$1"
    chmod +x "$machine/$1"
}

# new_machine SYSTEM USER_ID: one that lacks Chromium, and whose apt-get can provide it.
new_machine() {
    rm -rf "$machine" && mkdir "$machine"
    : >"$scratch/calls"
    for tool in env mktemp rm tail grep cp; do ln -s "$(command -v $tool)" "$machine"; done
    echo "ID=$1" >"$scratch/os-release"
    provide id "echo $2"
    provide apt-get "echo \"apt-get \$*\" >>$scratch/calls; cp $machine/id $machine/chromium"
}

set_up() { PATH=$machine CHROMIUM='' OS_RELEASE=$scratch/os-release /bin/sh deploy/setup.sh browser; }

as_root() {
    new_machine debian 0
    set_up 2>&1 | grep 'Installing.* chromium'
    grep 'install --no-install-recommends chromium$' "$scratch/calls"
}

through_sudo() {
    new_machine debian 1000
    provide sudo "echo sudo >>$scratch/calls; \"\$@\""
    set_up
    [ "$(grep -c sudo "$scratch/calls")" = "$(grep -c apt-get "$scratch/calls")" ]
}

nothing_missing() {
    new_machine debian 0
    provide chromium true
    set_up >"$scratch/output" 2>&1
    [ ! -s "$scratch/output" ]
    [ ! -s "$scratch/calls" ]
}

# only_names SYSTEM USER_ID SETUP
only_names() {
    new_machine "$1" "$2"
    export SETUP="$3"
    refuses "Debian names: chromium" set_up
    [ ! -s "$scratch/calls" ]
}

install_fails() {
    new_machine debian 0
    provide apt-get 'echo "E: the disk is full"; exit 100'
    refuses "the disk is full" set_up
}

# The command may belong to another Python than the one that runs the tests.
command_without_module() {
    new_machine debian 0
    provide pkg-config true
    provide jsonschema true
    provide python3 false
    refuses "names: python3-jsonschema" env PATH="$machine" PYTHON=python3 SETUP=no /bin/sh deploy/setup.sh test
}

check "root installs what is missing, and says what" as_root
check "a user goes through sudo" through_sudo
check "with nothing missing it does and says nothing" nothing_missing
check "without sudo it names the packages" only_names debian 1000 ''
check "on another system it names the packages" only_names fedora 0 ''
check "with SETUP=no it names the packages" only_names debian 0 no
check "a failed install shows the cause" install_fails
check "a Python module is sought in the tests' own Python" command_without_module
finish
