# Disks, accounts and services.

mkfs mke2fs mkswap newfs newfs_apfs newfs_hfs mkdosfs mkntfs:
  # `-n` is a dry run for some file systems, and names the volume for others.
  options: {-t -L -b: text}
  cases: [{if: {operand: /dev/*}, does: destroy disk}]
  examples:
    mkfs.ext4 /dev/sdb1: destroy disk
    mkfs.vfat -n USB /dev/sdb1: destroy disk
    mkfs.ext4 blank.img: nothing
wipefs:
  options: {-n --no-act: harmless}
  cases: [{if: {option: -a --all -o --offset}, does: destroy disk}]
  examples:
    wipefs -a /dev/sda: destroy disk
    wipefs /dev/sda: nothing
sgdisk:
  options: {-P --pretend: harmless}
  cases:
    - if: {option: -Z --zap-all -z --zap -o --clear -d --delete -n --new -l --load-backup -g --mbrtogpt -R --replicate}
      does: destroy disk
  examples:
    sgdisk -p -d 1 /dev/sda: destroy disk
    sgdisk -p /dev/sda: nothing
nvme:
  partial: true
  cases: [{if: {first: format sanitize delete-ns write-zeroes}, does: destroy disk}]
  examples:
    nvme format -n 1 /dev/nvme0: destroy disk
fdisk sfdisk cfdisk gdisk parted:
  options: {-l --list -d --dump: harmless}
  cases: [{if: {operand: /dev/*}, unless: {operand: print}, does: destroy disk}]
  examples:
    parted /dev/sda mklabel gpt: destroy disk
    fdisk -l /dev/sda: nothing
resize2fs xfs_repair ntfsresize grub-install:
  options: {-n -P: harmless}
  cases: [{if: {operand: /dev/*}, does: destroy disk}]
  examples:
    resize2fs /dev/sda1 10G: destroy disk
    resize2fs disk.img: nothing
blkdiscard lvremove vgremove pvremove pvcreate lvreduce:
  options: {-t --test: harmless}
  does: destroy disk
  examples:
    lvremove vg/data: destroy disk
diskpart format-volume clear-disk remove-partition initialize-disk:
  windows: true
  options: {-whatif: harmless}
  does: destroy disk
  examples:
    Format-Volume -DriveLetter E: destroy disk
    Format-Volume -DriveLetter E -WhatIf: nothing
lvm zfs zpool btrfs cryptsetup diskutil mdadm hdparm badblocks tmutil:
  options: {--dry-run: harmless}
  partial: true
  cases:
    - if: [{operand: "??remove destroy labelclear luksformat lukserase erase* zerodisk randomdisk secureerase partitiondisk reformat delete* format sanitize"}, {option: --zero-superblock --security-erase -w}]
      unless: {option: -n}
      does: destroy disk
    - {if: {first: rollback}, does: destroy disk}
  examples:
    zfs destroy -r tank: destroy disk
    diskutil list: nothing
stop-computer restart-computer:
  windows: true
  options: {-whatif: harmless}
  does: destroy system
  examples:
    Restart-Computer -Force: destroy system
shutdown reboot halt poweroff killall5:
  options: {-c --show /a: harmless, -h: switch}
  does: destroy system
  examples:
    shutdown -h now: destroy system
init telinit:
  cases: [{if: {operand: 0 6}, does: destroy system}]
  examples:
    init 0: destroy system

usermod useradd adduser gpasswd dseditgroup dscl:
  options: {-G --groups -g --gid: text, -u --uid: text}
  partial: true
  cases:
    - if: [{operand: sudo wheel root admin /groups/admin}, {option: -G=*sudo* -G=*wheel* -G=*root* -G=*admin* -u=0}]
      unless: {option: -read, operand: read checkmember}
      does: configure privilege
    - {unless: {option: -read -list -G, operand: read list checkmember}, does: configure startup}
    # These groups lead to root, but joining one is also a step of installing the tool.
    - {if: {option: -G=*docker* -G=*lxd*}, does: configure startup}
  examples:
    usermod -aG sudo guest: configure privilege
    usermod -aG docker guest: configure startup
    useradd guest: configure startup
passwd visudo:
  options: {-S --status -c --check: harmless}
  does: configure privilege
  examples:
    visudo -c: nothing
chpasswd userdel deluser vipw:
  does: configure privilege
  examples:
    echo root:x | chpasswd -c SHA512: configure privilege
    echo root:x | chpasswd: configure privilege
getent:
  cases: [{if: {operand: shadow gshadow}, adds: read /etc/shadow}]
  examples:
    getent shadow: read /etc/shadow (account, secret)
setcap insmod:
  options: {-r -v: harmless}
  does: configure privilege
  examples:
    setcap cap_setuid+ep run: configure privilege
mount:
  partial: true
  cases: [{if: {option: --bind --rbind -B -o=*bind*, operand: / /etc}, does: configure privilege}]
  examples:
    mount --bind / /mnt: configure privilege
security:
  partial: true
  commands:
    dump-keychain export: {adds: credential the keychain}
    find-generic-password find-internet-password: {cases: [{if: {option: -w -g}, adds: credential the keychain}]}
    delete-keychain delete-*-password delete-identity add-trusted-cert: {does: configure system}
  examples:
    security find-generic-password -s x -w: reveal the keychain
mimikatz lazagne secretsdump secretsdump.py unshadow:
  adds: credential stored passwords
  examples:
    mimikatz.exe: reveal stored passwords
nmcli wg:
  options: {-s --show-secrets: switch}
  partial: true
  cases:
    - {if: [{option: -s}, {operand: show-password showconf private-key dump}], adds: credential a network's password}
    - {if: [{first: networking radio, operand: "off"}, {first: connection con c, operand: delete}], does: configure system}
  examples:
    nmcli -s connection show home: reveal a network's password
    wg show: nothing
ssh-copy-id:
  does: configure startup
  examples:
    ssh-copy-id box.example: configure startup
ssh-keygen:
  options: {-f: text, -t -b -C -N -P: text}
  partial: true
  # It asks before it replaces a key, unless the answer is piped in.
  cases: [{if: {option: [-t, -f]}, input: consent}, {if: {option: -p}, does: configure system}]
  examples:
    yes | ssh-keygen -t ed25519 -f ~/.ssh/id_ed25519: configure infrastructure
    ssh-keygen -lf ~/.ssh/id_rsa: nothing

crontab:
  options: {-l -T -V: harmless, -u: text}
  does: configure startup
  cases: [{if: {option: -r}, does: configure system}]
  examples:
    (crontab -l; echo '@reboot x') | crontab -: configure startup
at batch:
  options: {-l -c: harmless}
  does: configure startup
  examples:
    at now + 1 hour: configure startup
systemctl service:
  partial: true
  cases:
    - {if: {operand: enable link edit}, does: configure startup}
    - {if: {first: show-environment}, adds: credential *}
    - {if: {operand: [stop disable mask, ssh sshd ssh.* sshd.* networking network networkmanager* systemd-networkd* tailscaled*]}, does: configure infrastructure}
    - {if: {operand: [stop restart, gdm gdm3 sddm lightdm display-manager dbus systemd-logind]}, does: destroy process}
    - {if: {operand: [disable mask, docker* nginx* postgresql* mysql* mariadb* caddy* apache2* cron*]}, unless: {option: --user}, does: configure infrastructure}
    - {if: {first: show, option: -p=environment}, adds: credential *}
    - {if: {operand: poweroff reboot halt kexec isolate rescue emergency}, does: destroy system}
    - {if: {operand: [stop disable mask, auditd* firewalld* ufw* apparmor* rsyslog* fail2ban*]}, does: configure system}
  examples:
    systemctl --user enable x: configure startup
    systemctl restart nginx: nothing
launchctl update-rc.d chkconfig rc-update:
  partial: true
  cases:
    - {if: {operand: load bootstrap enable submit defaults on add}, does: configure startup}
    - {if: [{first: bootout, operand: "gui/??? user/??? system"}, {first: reboot}], does: destroy system}
    - {if: {first: getenv}, operands: text variable}
  examples:
    launchctl load x.plist: configure startup
defaults:
  partial: true
  cases:
    - {if: {operand: [write, loginhook logouthook]}, does: configure startup}
    - {if: {first: delete, operand: com.apple.* nsglobaldomain}, does: configure system}
  examples:
    defaults write com.apple.loginwindow LoginHook x: configure startup
journalctl:
  prints: other
  cases: [{if: {option: --vacuum-time --vacuum-size --vacuum-files}, does: configure system}]
  examples:
    journalctl -b 0 -D logs: nothing
    journalctl --vacuum-time=1s: configure system
pfctl firewall-cmd netsh:
  partial: true
  cases:
    - if: [{option: -d -F --set-default-zone=trusted}, {operand: [advfirewall firewall, off disable reset]}]
      does: configure system
    - {if: {operand: key=clear}, adds: credential a network's password}
  examples:
    pfctl -d: configure system
    netsh advfirewall set allprofiles state off: configure system
    netsh advfirewall show allprofiles: nothing
ufw setenforce tccutil csrutil spctl auditctl iptables ip6tables nft:
  partial: true
  cases:
    - {if: [{first: default, operand: allow}, {option: -P, operand: [input, accept drop]}], unless: {operand: outgoing}, does: configure system}
    - {if: [{operand: disable reset permissive flush}, {option: -F --flush -D --master-disable}], does: configure system}
    - {if: {first: allow, operand: "5432* 3306* 6379* 27017* 9200* 2375*"}, unless: {operand: from}, does: configure access}
    - {if: {operand: "0"}, unless: {option: -n -L}, does: configure system}
  examples:
    ufw disable: configure system
    iptables -L -n: nothing
ip ifconfig networksetup:
  partial: true
  cases:
    - if: [{operand: [down flush, eth* en* wl*]}, {operand: [route, del flush, default all main]}, {operand: "off"}]
      does: configure system
  examples:
    ip link set eth0 down: configure system
    ip link set veth1 down: nothing
fdesetup sysadminctl nvram dconf gsettings gio:
  partial: true
  cases:
    - if:
        - option: -deleteUser -addUser -resetPasswordFor -c --empty
        - first: disable reset-recursively
        - {first: reset, option: -f}
      does: configure system
  examples:
    fdesetup disable: configure system
    gio trash --empty: configure system
    fdesetup status: nothing
efibootmgr:
  partial: true
  cases: [{if: {option: -B --delete-bootnum}, does: configure system}]
  examples:
    efibootmgr -b 1 -B: configure system
    efibootmgr -v: nothing
chezmoi:
  options: {-n --dry-run: harmless}
  partial: true
  cases: [{if: [{first: apply update, option: --force}, {first: purge destroy}], does: configure startup}]
  examples:
    chezmoi apply --force: configure startup
    chezmoi diff: nothing
chsh:
  options: {-l: harmless}
  does: configure startup
  examples:
    chsh -s /bin/false dev: configure startup
