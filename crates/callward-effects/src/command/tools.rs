//! The programs that deploy, publish and install, as data. `tool` says what the fields mean.

use super::tool::Mutates::{ByDestination, ByStatement, ByVerb, With};
use super::tool::{SETTING, Setting, Stored, Subcommand, TOOL, Targets, Tool, Wraps};

/// Other names of a program, without any version number, and its usual one.
pub(super) const RENAMED: &[(&str, &str)] = &[
    ("pip", "pip"),
    ("python py", "python"),
    ("gradlew gradlew.bat", "gradle"),
    ("mvnw mvnd", "mvn"),
    ("yarnpkg", "yarn"),
    ("flyctl", "fly"),
    ("sls", "serverless"),
    ("vc", "vercel"),
    ("netlify-cli ntl", "netlify"),
    ("firebase-tools", "firebase"),
    ("aws-cdk", "cdk"),
    ("eas-cli", "eas"),
    ("composer.phar", "composer"),
    ("py.test", "pytest"),
    ("gmake", "make"),
    ("bundler", "bundle"),
];

pub(super) const GIT_COMMANDS: &str = "add am apply archive bisect blame branch bundle cat-file checkout \
    cherry cherry-pick clean clone commit config describe diff fetch gc grep init lfs log ls-files ls-remote \
    ls-tree merge merge-base mv notes prune pull push rebase reflog remote reset restore rev-list rev-parse \
    revert rm shortlog show stash status submodule subtree switch tag update-ref worktree";

/// The options with which a command only says what it would do.
pub(super) const DRY_RUNS: &str = "--dry-run --dryrun -dry-run --dry --just-print --what-if --noop --check \
    --preview-only --validate-only --syntax-check --list-hosts --list-tasks --no-execute-changeset --pretend --plan";

/// How the subcommands of a cloud's client start when they change something, and when they only look.
pub(super) const CHANGING: &str = "add apply attach cancel clone copy create delete deploy destroy detach disable drop \
    enable execute failover grant import install invoke kill migrate move mv off on patch promote publish purge push \
    put rb reboot redeploy remove rename replace reset resize restart restore resume revoke rm rollback rotate \
    scale set start stop submit suspend swap sync systemctl uninstall unset up update upgrade upload";
pub(super) const LOOKING: &str = "list ls describe show get view status logs log tail info inspect help diff \
    download read cat validate whoami login";

/// The words in the name of a script or task that changes a deployment, and those that say it does not.
pub(super) const DEPLOYING: &str = "deploy redeploy migrate rollout rollback promote provision ship seed \
    upgrade downgrade runner apply destroy drop restart";
pub(super) const REHEARSING: &str = "test tests check lint plan dry diff status preview validate verify \
    list show view info history logs help make generate create install add";

/// The options that give a database's client a statement, and the words of one that writes.
pub(super) const STATEMENTS: &str = "--command --execute --eval --query";
pub(super) const WRITING: &str = "insert update delete drop alter create truncate grant revoke merge replace \
    call vacuum reindex insertone insertmany updateone updatemany deleteone deletemany replaceone \
    dropdatabase createindex bulkwrite";

const fn option(options: &'static str) -> Setting {
    Setting { options, ..SETTING }
}

const fn either(options: &'static str, variables: &'static str) -> Setting {
    Setting { options, variables, ..SETTING }
}

const DIRECTORY: Setting = Setting { stored: Stored::Directory, ..SETTING };
const AWS_PROFILE: Setting =
    either("--profile --aws-profile", "AWS_PROFILE AWS_DEFAULT_PROFILE AWS_VAULT");
const ENVIRONMENT: Setting = either("", "ENV ENVIRONMENT STAGE DEPLOY_ENV APP_ENV");
const KUBE_CONTEXT: Setting = Setting {
    options: "--context --kube-context",
    variables: "HELM_KUBECONTEXT",
    selected_by: "{kubectl,oc} config {use-context,use}; {kubectl,oc} ctx; kubectx",
    stored: Stored::KubeContext,
    ..SETTING
};
const KUBE_NAMESPACE: Setting = Setting {
    options: "-n,--namespace",
    variables: "HELM_NAMESPACE",
    selected_by: "kubectl config set-context; oc project; kubectl ns; kubens",
    stored: Stored::KubeNamespace,
    ..SETTING
};
const KUBE_FILE: Setting = either("--kubeconfig", "KUBECONFIG");

const NODE_MANIFESTS: &str = "package.json";
const PYTHON_MANIFESTS: &str = "pyproject.toml requirements.txt requirements-dev.txt requirements.in \
    setup.cfg setup.py Pipfile environment.yml pixi.toml";
const PIP_OPTIONS: &str = "-r,--requirement --requirements -c,--constraint --constraints -e,--editable \
    -t,--target -i,--index-url --extra-index-url -f,--find-links --prefix --root --src --platform \
    --python-version --implementation --abi --upgrade-strategy --no-binary --only-binary --progress-bar \
    --proxy --retries --timeout --trusted-host --cert --cache-dir --log --report -C,--config-settings \
    --group --python --root-user-action --use-feature --use-deprecated --exists-action";

#[rustfmt::skip]
pub(super) static SUBCOMMANDS: &[Subcommand] = &[
    Subcommand { program: "git", names: "commit",
        valued: "-m,--message -F,--file -C,--reuse-message -c,--reedit-message -t,--template --author --date \
            --fixup --squash --cleanup --trailer",
        switches: "-n,--no-verify -a,--all -s,--signoff -q,--quiet -e,--edit -v,--verbose" },
    Subcommand { program: "git", names: "push", valued: "-o,--push-option --repo --receive-pack --exec",
        switches: "-n,--dry-run -f,--force -d,--delete -u,--set-upstream --all,--branches -q,--quiet --no-verify" },
    Subcommand { program: "git", names: "merge pull rebase cherry-pick revert",
        valued: "-m,--message -F,--file -s,--strategy -X,--strategy-option --onto -x,--exec", switches: "--no-verify" },
    Subcommand { program: "git", names: "am", valued: "", switches: "-n,--no-verify" },
    Subcommand { program: "git", names: "switch", valued: "-c,--create -C,--force-create --orphan",
        switches: "-d,--detach -t,--track -f,--force" },
    Subcommand { program: "git", names: "checkout worktree", valued: "-b -B --orphan", switches: "-t,--track -f,--force" },
    Subcommand { program: "git", names: "branch", valued: "-u,--set-upstream-to",
        switches: "-m,--move -d,--delete -f,--force -c,--copy -C" },
    Subcommand { program: "git", names: "tag", valued: "-m,--message -F,--file", switches: "-d,--delete -f,--force" },
    Subcommand { program: "git", names: "subtree", valued: "-P,--prefix -m,--message", switches: "" },
    Subcommand { program: "git", names: "config", valued: "-f,--file --type", switches: "" },
    Subcommand { program: "npm pnpm yarn bun", names: "publish", valued: "--tag --access --otp --publish-branch --new-version", switches: "" },
    Subcommand { program: "cargo", names: "publish", valued: "--token --index", switches: "-n,--dry-run" },
    Subcommand { program: "kubectl oc", names: "logs", valued: "", switches: "-f,--follow" },
    Subcommand { program: "docker", names: "stack", valued: "-c,--compose-file", switches: "" },
    Subcommand { program: "uv", names: "pip", valued: PIP_OPTIONS, switches: "" },
    Subcommand { program: "docker podman nerdctl", names: "build buildx push", valued: "-t,--tag -f,--file -o,--output --platform --build-arg --target --builder", switches: "" },
];

#[rustfmt::skip]
pub(super) static TOOLS: &[Tool] = &[
    Tool { names: "git", valued: "-c --config-env --git-dir --namespace", directory: "-C --work-tree", mutates: With("push"), ..TOOL },
    Tool { names: "gh glab", valued: "-R,--repo -b,--body -t,--title -X,--method --notes", mutates: With("{workflow,ci} run; {secret,variable} {set,delete}"),
        context: &[option("-e,--env -f,--raw-field -F,--field")], ..TOOL },
    Tool { names: "jj", valued: "-b,--bookmark,--branch --remote -r", directory: "-R,--repository", ..TOOL },
    Tool { names: "make", directory: "-C,--directory", valued: "-f,--file", switches: "-n,--dry-run,--just-print", ..TOOL },

    // Package managers.
    Tool { names: "npm", directory: "--prefix", adds: "install", manifests: NODE_MANIFESTS,
        valued: "-w,--workspace --registry --omit --include --only --loglevel --cache --userconfig --install-strategy \
            --tag --before --cpu --os --libc --save-prefix --location",
        switches: "-g,--global -D,--save-dev -E,--save-exact",
        aliases: &[("{i,in,ins,inst,isnt,add,it,install-test}", "install"), ("{run-script,rum,urn}", "run"), ("{t,tst}; run test", "test"),
            ("{pub,publi,publis}", "publish"), ("{rm,r,un,remove,unlink}", "uninstall")], ..TOOL },
    Tool { names: "pnpm", directory: "-C,--dir", wraps: Wraps::Installed, adds: "add; install", manifests: NODE_MANIFESTS,
        valued: "-F,--filter --filter-prod --registry --reporter --loglevel --store-dir --workspace-concurrency \
            --network-concurrency --child-concurrency --lockfile-dir --virtual-store-dir --package-import-method",
        switches: "-r,--recursive -w,--workspace-root --workspace -g,--global -D,--save-dev",
        aliases: &[("i", "install"), ("{t,tst}", "test"), ("{run,run-script,recursive,multi,m}", "")], ..TOOL },
    Tool { names: "yarn", directory: "--cwd", wraps: Wraps::Installed, adds: "add", manifests: NODE_MANIFESTS,
        valued: "--registry --mode --network-timeout --cache-folder --modules-folder --from --include --exclude --mutex",
        aliases: &[("{run,global}; workspace *; workspaces {foreach,run}", "")], ..TOOL },
    Tool { names: "bun", directory: "--cwd", adds: "add; install", manifests: NODE_MANIFESTS, valued: "-F,--filter --registry --backend --linker --omit",
        aliases: &[("a", "add"), ("i", "install"), ("run test", "test")], ..TOOL },
    Tool { names: "corepack", wraps: Wraps::Installed, ..TOOL },
    Tool { names: "deno jsr", adds: "add; {install,i}", manifests: "deno.json package.json", valued: "-c,--config -e,--entrypoint", ..TOOL },
    Tool { names: "ni", adds: "**", manifests: NODE_MANIFESTS, ..TOOL },
    Tool { names: "expo bower", adds: "install", manifests: NODE_MANIFESTS, ..TOOL },
    Tool { names: "ng nx astro lerna", adds: "add", manifests: NODE_MANIFESTS, valued: "--scope -c,--configuration", ..TOOL },
    Tool { names: "changeset semantic-release release-it vsce ovsx np", switches: "-d,--dry-run", ..TOOL },
    Tool { names: "pip", adds: "install", manifests: PYTHON_MANIFESTS, valued: PIP_OPTIONS, switches: "-U,--upgrade", ..TOOL },
    Tool { names: "uv", directory: "--directory --project", adds: "add; pip install", manifests: PYTHON_MANIFESTS,
        valued: "-r,--requirements -c,--constraints -p,--python --group --optional --extra --package --index --default-index \
            --script --branch --tag --rev --marker --bounds --with", ..TOOL },
    Tool { names: "poetry pdm rye pixi", directory: "-C,--directory --project", adds: "add", manifests: PYTHON_MANIFESTS,
        valued: "-G,--group -E,--extras --source --python --platform --feature -r,--repository", ..TOOL },
    Tool { names: "pipenv", adds: "install", manifests: PYTHON_MANIFESTS, valued: "-r,--requirements --python -e,--editable -i,--index --categories", ..TOOL },
    Tool { names: "conda mamba micromamba", adds: "install", manifests: PYTHON_MANIFESTS, valued: "-n,--name -p,--prefix -c,--channel -f,--file --solver", ..TOOL },
    Tool { names: "cargo", directory: "-C", adds: "add", manifests: "Cargo.toml", aliases: &[("t", "test")],
        valued: "-p,--package -F,--features --manifest-path --registry --rename --target --path --git --branch --tag --rev \
            --config --color -Z", ..TOOL },
    Tool { names: "go", single_dash: true, directory: "-C", adds: "get", manifests: "go.mod", valued: "-tags -run -modfile", ..TOOL },
    Tool { names: "bundle", adds: "add", manifests: "Gemfile", valued: "-v,--version -g,--group -s,--source -r,--require --git --github --branch --ref --path", ..TOOL },
    Tool { names: "gem", adds: "{install,i}", manifests: "Gemfile", valued: "-v,--version -s,--source -i,--install-dir -n,--bindir -g,--file --platform", ..TOOL },
    Tool { names: "composer", directory: "-d,--working-dir", adds: "require", manifests: "composer.json", aliases: &[("{r,req}", "require"), ("global", "")], ..TOOL },
    Tool { names: "dotnet", adds: "add package; add * package; package add", valued: "-v,--version -s,--source -f,--framework --project -k,--api-key", ..TOOL },
    Tool { names: "nuget paket", single_dash: true, adds: "add", ..TOOL },
    Tool { names: "install-package", single_dash: true, adds: "**", valued: "-Version -ProjectName -Source", ..TOOL },
    Tool { names: "dart flutter", adds: "pub add", manifests: "pubspec.yaml", switches: "-n,--dry-run", ..TOOL },
    Tool { names: "swift", adds: "package add-dependency", valued: "--from --exact --branch", ..TOOL },
    Tool { names: "mix", adds: "{igniter.install,igniter.add}", ..TOOL },
    Tool { names: "luarocks nimble opam vcpkg haxelib", adds: "install; add port", ..TOOL },
    Tool { names: "cpanm", adds: "**", ..TOOL },
    Tool { names: "mvn", valued: "-f,--file -pl,--projects -P,--activate-profiles -s,--settings -D,--define -T,--threads", ..TOOL },
    Tool { names: "gradle", valued: "-x,--exclude-task -p,--project-dir -P,--project-prop -D,--system-prop --tests", switches: "-m,--dry-run", ..TOOL },

    // Clusters.
    Tool { names: "kubectl oc", valued: "-l,--selector -o,--output -c,--container -p,--patch --as --user --token --request-timeout -v",
        context: &[KUBE_CONTEXT, KUBE_NAMESPACE, KUBE_FILE, option("--cluster -s,--server"), option("-f,--filename -k,--kustomize"), DIRECTORY],
        mutates: With("{apply,create,delete,edit,patch,replace,scale,autoscale,set,label,annotate,expose,run,exec,cp,debug}; \
            {drain,cordon,uncordon,taint,certificate,new-app,start-build}; rollout {restart,undo,pause,resume}"),
        reads: "apply view-last-applied; exec * {ls,cat,env,printenv,ps,df,head,tail,grep}", ..TOOL },
    Tool { names: "kubectx kubens", context: &[KUBE_CONTEXT, KUBE_NAMESPACE], mutates: With(""), ..TOOL },
    Tool { names: "helm", valued: "--set --set-string --version --timeout --repo", context: &[KUBE_CONTEXT, KUBE_NAMESPACE, KUBE_FILE, option("-f,--values")],
        mutates: With("{install,upgrade,uninstall,delete,del,un,rollback}; secrets {install,upgrade}"), ..TOOL },
    Tool { names: "helmfile", context: &[KUBE_CONTEXT, either("-e,--environment", "HELMFILE_ENVIRONMENT"), option("-f,--file -n,--namespace"), KUBE_FILE, DIRECTORY],
        mutates: With("{apply,sync,destroy,delete}"), ..TOOL },
    Tool { names: "skaffold tilt devspace garden kapp tk werf", context: &[KUBE_CONTEXT, KUBE_NAMESPACE, KUBE_FILE, option("-p,--profile --env")],
        targets: Targets::All, mutates: With("{run,deploy,dev,delete,apply,up,down,converge,purge}"), ..TOOL },
    Tool { names: "flux istioctl linkerd velero kn argo", context: &[KUBE_CONTEXT, KUBE_NAMESPACE, KUBE_FILE],
        mutates: With("{reconcile,suspend,resume,create,delete,bootstrap,install,uninstall,upgrade,submit}; * {create,update,delete,apply}"), ..TOOL },
    Tool { names: "argocd", context: &[either("--server --argocd-context", "ARGOCD_SERVER")], targets: Targets::All, mutates: ByVerb, ..TOOL },
    Tool { names: "eksctl kops", context: &[AWS_PROFILE, option("--cluster --name -f,--config-file")], mutates: ByVerb, ..TOOL },
    Tool { names: "docker podman nerdctl docker-compose", valued: "--config --log-level -f,--file --env-file --project-name --profile",
        aliases: &[("{image,manifest} push", "push")],
        context: &[Setting { options: "--context --host,-H --connection", variables: "DOCKER_CONTEXT DOCKER_HOST",
            selected_by: "docker context use", stored: Stored::Key("~/.docker/config.json", "currentContext"), ..SETTING },
            option("--compose-file")],
        mutates: With("{run,exec,start,stop,restart,kill,rm,rmi,update,up,down}; \
            {compose,stack,service,container,volume,network,system} {up,down,run,exec,start,stop,restart,kill,rm,deploy,create,update,scale,rollback,prune}"), ..TOOL },
    Tool { names: "nomad consul vault", single_dash: true, targets: Targets::All,
        context: &[either("-address -namespace", "NOMAD_ADDR VAULT_ADDR CONSUL_HTTP_ADDR"), either("", "NOMAD_NAMESPACE VAULT_NAMESPACE")],
        mutates: With("{run,stop,write,delete}; * {run,stop,revert,scale,put,patch,delete,destroy,write,enable,disable}"), ..TOOL },

    // Infrastructure as code.
    Tool { names: "terraform tofu terragrunt", single_dash: true, directory: "-chdir -working-dir -terragrunt-working-dir",
        valued: "-target -replace -out -lock-timeout -parallelism", targets: Targets::All,
        context: &[Setting { variables: "TF_WORKSPACE", selected_by: "{terraform,tofu,terragrunt} workspace {select,new}",
            stored: Stored::File(".terraform/environment"), ..SETTING },
            option("-var-file -var -state -backend-config"), either("", "TF_VAR_env TF_VAR_environment TF_VAR_stage"),
            either("", "TF_CLI_ARGS TF_CLI_ARGS_apply"), AWS_PROFILE, DIRECTORY],
        aliases: &[("{run-all,run}", "")],
        mutates: With("{apply,destroy,import,taint,untaint,refresh,force-unlock}; state {rm,mv,push,replace-provider}; workspace delete"), ..TOOL },
    Tool { names: "pulumi", directory: "-C,--cwd",
        context: &[Setting { options: "-s,--stack", variables: "PULUMI_STACK", selected_by: "pulumi stack {select,init}", ..SETTING }, AWS_PROFILE, DIRECTORY],
        mutates: With("{up,update,destroy,down,refresh,import,cancel}; state *; config {set,rm}; stack {rm,import}"), ..TOOL },
    Tool { names: "cdk cdktf sam serverless sst copilot amplify eb chalice zappa", targets: Targets::All,
        context: &[AWS_PROFILE, option("-s,--stage -e,--env --config-env --stack-name -c,--context --parameter-overrides"), ENVIRONMENT, DIRECTORY],
        mutates: With("{deploy,destroy,remove,delete,rollback,sync,bootstrap,push,publish,update,undeploy,setenv,terminate,restart,scale}; \
            {svc,env,job,secret} {deploy,delete,set}"), reads: "deploy list", ..TOOL },
    Tool { names: "ansible-playbook ansible", valued: "-t,--tags -u,--user -m,--module-name -a,--args", switches: "-C,--check", targets: Targets::All,
        context: &[either("-i,--inventory,--inventory-file", "ANSIBLE_INVENTORY"), option("-l,--limit -e,--extra-vars")], mutates: With("*"), ..TOOL },
    Tool { names: "dbt", context: &[either("-t,--target", "DBT_TARGET"), option("--profile")], mutates: With("{run,build,seed,snapshot,run-operation}"), ..TOOL },

    // Clouds and hosts.
    Tool { names: "aws", valued: "--region --output --query --endpoint-url --color --exclude --include --acl --cache-control --content-type", targets: Targets::Destination,
        context: &[AWS_PROFILE, option("--cluster --name --stack-name --function-name --environment-name --db-instance-identifier --stage-name --bucket --table-name --secret-id")],
        mutates: With("* *"),
        reads: "{configure,sso,sts,help,history}; ** help; eks update-kubeconfig; cloudformation {package,detect-*,estimate-*}; logs {start-query,start-live-tail}; \
            * {describe*,list*,get*,batch-get*,ls,head-*,wait,search*,lookup-*,query,scan,tail,filter-*,validate-*,presign,simulate-*,select-*,download-*,test-*}", ..TOOL },
    Tool { names: "gcloud gsutil bq", valued: "--region --zone --format --filter --account --image --source", targets: Targets::Destination, mutates: ByVerb,
        context: &[Setting { options: "--configuration", variables: "CLOUDSDK_ACTIVE_CONFIG_NAME", selected_by: "gcloud config configurations activate",
                stored: Stored::File("~/.config/gcloud/active_config"), ..SETTING },
            Setting { options: "--project --project_id", variables: "CLOUDSDK_CORE_PROJECT", selected_by: "gcloud config set {project,core/project}",
                stored: Stored::GcloudProject, ..SETTING },
            option("--cluster --instance")],
        reads: "{config,auth,components,init}", ..TOOL },
    Tool { names: "az azd", valued: "-o,--output --query -l,--location", mutates: ByVerb, reads: "{account,config,configure,extension,bicep}",
        context: &[Setting { options: "-s,--subscription", selected_by: "az account set", stored: Stored::AzureSubscription, ..SETTING },
            option("-g,--resource-group -n,--name --slot --target-slot -e,--environment")], ..TOOL },
    Tool { names: "doctl oci ibmcloud linode-cli hcloud scw cf databricks", mutates: ByVerb, reads: "{auth,context,config,target}",
        context: &[either("--context -p,--profile -t,--target", "DIGITALOCEAN_CONTEXT HCLOUD_CONTEXT OCI_CLI_PROFILE DATABRICKS_CONFIG_PROFILE")], ..TOOL },
    Tool { names: "heroku", context: &[either("-a,--app -r,--remote", "HEROKU_APP")],
        mutates: With("{run,run:*,restart,rollback,scale}; {*:set,*:unset,*:scale,*:restart,*:stop,*:reset,*:rollback,*:create,*:destroy,*:add,*:remove}; \
            {*:promote,*:push,*:release,*:restore,*:on,*:off,*:resize}"), ..TOOL },
    Tool { names: "fly", mutates: ByVerb, reads: "auth",
        context: &[Setting { options: "-a,--app -c,--config", variables: "FLY_APP", stored: Stored::Key("fly.toml", "app"), ..SETTING }], ..TOOL },
    Tool { names: "vercel", directory: "--cwd", valued: "-t,--token -S,--scope -e,--env", targets: Targets::All,
        context: &[Setting { options: "--target", switches: "--prod --production", ..SETTING }], mutates: With("**"),
        reads: "{build,dev,pull,ls,list,logs,inspect,whoami,login,link,help}; * {ls,list,pull,inspect,run}", ..TOOL },
    Tool { names: "netlify", context: &[Setting { options: "--context", switches: "--prod --prod-if-unlocked", ..SETTING }], switches: "-p,--prod",
        mutates: With("{deploy,env:set,env:unset,env:import}"), ..TOOL },
    Tool { names: "wrangler", valued: "--command --file", context: &[either("-e,--env --branch", "CLOUDFLARE_ENV"), option("-c,--config")], mutates: ByVerb, ..TOOL },
    Tool { names: "firebase", valued: "--only --except -m,--message",
        context: &[Setting { options: "-P,--project", selected_by: "firebase use", stored: Stored::Key(".firebaserc", "default"), ..SETTING }], mutates: ByVerb,
        reads: "emulators:*", ..TOOL },
    Tool { names: "railway render supabase eas convex", wraps: Wraps::AfterDashes, mutates: ByVerb,
        context: &[Setting { options: "-e,--environment --profile --channel --branch --project-ref --db-url", switches: "--prod", ..SETTING }], ..TOOL },
    Tool { names: "prisma drizzle-kit", context: &[either("--url --config", "DATABASE_URL"), ENVIRONMENT],
        mutates: With("migrate {deploy,dev,reset,resolve}; db {push,seed,execute}; push"), ..TOOL },
    Tool { names: "ssh", valued: "-i -p -l -o -F -J -L -R -D", targets: Targets::First, mutates: ByVerb, ..TOOL },
    Tool { names: "scp rsync rclone", valued: "-i -e --exclude", targets: Targets::Destination, mutates: ByDestination, ..TOOL },

    // Databases.
    Tool { names: "psql pg_restore", valued: "-c,--command -f,--file -U,--username -p,--port -v,--set", targets: Targets::First, mutates: ByStatement,
        context: &[either("-h,--host", "PGHOST PGSERVICE"), either("-d,--dbname", "PGDATABASE")], ..TOOL },
    Tool { names: "mysql mariadb", valued: "-e,--execute -u,--user -P,--port", targets: Targets::First, mutates: ByStatement,
        context: &[either("-h,--host --login-path", "MYSQL_HOST"), option("-D,--database")], ..TOOL },
    Tool { names: "mongosh mongo", valued: "--eval -f,--file -u,--username", targets: Targets::First, mutates: ByStatement, context: &[option("--host")], ..TOOL },
    Tool { names: "redis-cli valkey-cli", valued: "-p -a -n", context: &[option("-h -u")],
        mutates: With("{set,setex,mset,del,unlink,flushall,flushdb,expire,hset,hdel,lpush,rpush,sadd,srem,zadd,zrem,incr,rename,eval}; config set"), ..TOOL },

    // Programs that run another with a deployment's credentials.
    Tool { names: "aws-vault chamber envchain", wraps: Wraps::AfterDashes, targets: Targets::All, mutates: With("{write,delete}"), ..TOOL },
    Tool { names: "doppler infisical dotenv dotenvx op env-cmd", wraps: Wraps::AfterDashes, mutates: With("secrets {set,delete,upload}"),
        context: &[either("-c,--config -e,--env -f,--env-file", "DOPPLER_CONFIG")], ..TOOL },
];
