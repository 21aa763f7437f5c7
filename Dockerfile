# mlcourse for a Mac or Windows, where `grade` cannot confine students' code: docs/elsewhere.md.
FROM python:3.12-slim-bookworm

# A mounted folder may ignore permissions, so the course goes below one that only root may enter.
RUN mkdir -m 700 /private

COPY requirements.txt /private/mlcourse/
RUN python -m pip install --no-cache-dir --no-deps -r /private/mlcourse/requirements.txt

COPY . /private/mlcourse/
RUN umask 022 \
    && python -m pip install --no-cache-dir --no-deps /private/mlcourse \
    && packages=$(python -c 'import sysconfig; print(sysconfig.get_path("purelib"))') \
    && chmod o-rwx "$packages/autograde" "$packages/mlcore" \
    && python -c 'import matplotlib.pyplot, pyseccomp'

WORKDIR /private/course
ENTRYPOINT ["sh", "/private/mlcourse/docker/entrypoint.sh"]
CMD ["--help"]
